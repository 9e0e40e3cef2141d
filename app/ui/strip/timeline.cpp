#include "ui/strip/timeline.h"

#include "ui/panels/panel_parts.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QRgb>
#include <QSizePolicy>
#include <QVBoxLayout>
#include <numeric>

namespace texelview {
namespace {

constexpr std::array<QRgb, 8> curveColors{0x70a4ff, 0xf0a060, 0x6cd07c, 0xe07ab8,
                                          0x60d0d0, 0xf07068, 0xb098f0, 0xd8d8d8};

} // namespace

Timeline::Timeline(const Sequence& sequence, Player& player, const Ranking& ranking)
    : sequence_(sequence), player_(player), ranking_(ranking), place_(plainLabel()), legend_(new QLabel),
      metrics_(choiceBox("plotted", tr("The metric that is plotted"), {})),
      plot_(new Plot(tr("Metric by frame"), {})) {
    setObjectName("timeline");
    plot_->setObjectName("framePlot");

    legend_->setTextFormat(Qt::RichText);
    legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    legend_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    metrics_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    metrics_->setFocusPolicy(Qt::TabFocus);

    QVBoxLayout* column = makeColumn(this, 2, {6, 0, 6, 4});
    column->addWidget(plot_);

    connect(plot_, &Plot::picked, this, [this](double frame) { player_.seek(int(frame) - 1); });
    connect(metrics_, &QComboBox::activated, this, [this](int index) {
        chosen_ = ranking_.metrics().at(index);
        plotMetric();
    });
    connect(&sequence, &Sequence::changed, this, &Timeline::showPlace);
    connect(&player, &Player::changed, this, &Timeline::showPlace);
    connect(&ranking, &Ranking::progressed, this, &Timeline::plotMetric);
    connect(&ranking, &Ranking::wasReset, this, [this] {
        metrics_->clear();
        for (const texel::MetricInfo* each : ranking_.metrics())
            metrics_->addItem(labelOf(*each));
        plotMetric();
    });
    plotMetric();
}

QWidget* Timeline::makePlayer(QAction* play, QAction* loop) {
    auto* rate = new NumberBox(tr("Frames a second"), {0.1, 240}, 1, tr("fps"));
    rate->display(player_.framesPerSecond);
    connect(rate, &NumberBox::valueChanged, this, [this](double value) { player_.framesPerSecond = value; });
    connect(&player_, &Player::changed, rate, [this, rate] { rate->display(player_.framesPerSecond); });

    auto* controls = new QWidget;
    controls->setObjectName("player");
    QHBoxLayout* row = makeRow(controls, 4);
    for (QWidget* widget : std::initializer_list<QWidget*>{buttonFor(play), buttonFor(loop), rate, place_})
        row->addWidget(widget);
    return controls;
}

QWidget* Timeline::makeControls() {
    auto* controls = new QWidget;
    QHBoxLayout* row = makeRow(controls, 6);
    row->addWidget(legend_, 1);
    row->addWidget(metrics_);
    return controls;
}

const texel::MetricInfo* Timeline::metric() const {
    return std::ranges::count(ranking_.metrics(), chosen_) > 0 ? chosen_ : ranking_.leadingMetric();
}

void Timeline::showPlace() {
    const int rate = qRound(player_.framesShownPerSecond());
    const bool isSlow = player_.isPlaying() && rate > 0 && rate < 0.95 * player_.framesPerSecond;
    // A label that changes its width would lay the window out again at every frame.
    const QString widest =
        player_.isPlaying() ? tr("%1 of %2, at %3 fps").arg(sequence_.count()).arg(sequence_.count()).arg(88)
                            : tr("%1 of %2").arg(sequence_.count()).arg(sequence_.count());
    place_->setFixedWidth(fontMetrics().horizontalAdvance(widest) + 4);
    place_->setText(
        (isSlow ? tr("%1 of %2, at %3 fps").arg(sequence_.position() + 1).arg(sequence_.count()).arg(rate)
                : tr("%1 of %2").arg(sequence_.position() + 1).arg(sequence_.count())));
    plot_->setMarker(sequence_.position() + 1);
    if (std::ssize(plot_->shown().places) != sequence_.count())
        plotMetric();
}

void Timeline::plotMetric() {
    PlotData curves{
        .xName = tr("frame"), .x = {{1, double(std::max(sequence_.count(), 2))}}, .placesAreWhole = true};
    curves.places.resize(sequence_.count());
    std::iota(curves.places.begin(), curves.places.end(), 1);
    const texel::MetricInfo* plotted = ranking_.places() == sequence_.count() ? metric() : nullptr;
    QStringList names;
    for (std::size_t i = 0; plotted && i < ranking_.candidates().size(); ++i) {
        const auto& [name, pairs, notes] = ranking_.candidates()[i];
        PlotData::Series& series =
            curves.series.emplace_back(PlotData::Series{name, 1, curveColors[i % curveColors.size()]});
        for (const PairResult& pair : pairs)
            series.values.push_back(pair.measures ? (*pair.measures)[plotted->key].value_or(NAN) : NAN);
        names << QString("<span style='color:%1'>%2</span>")
                     .arg(series.color.name(),
                          (notes.isEmpty() ? name : tr("%1 (not aligned)").arg(name)).toHtmlEscaped());
    }
    legend_->setText(names.size() > 1 ||
                             (plotted && !names.isEmpty() && !ranking_.candidates()[0].notes.isEmpty())
                         ? names.join(" &nbsp; ")
                         : QString());
    legend_->setToolTip(names.join("<br>"));
    metrics_->setVisible(plotted != nullptr);
    if (plotted) {
        metrics_->setCurrentText(labelOf(*plotted));
        metrics_->setToolTip(explanationOf(*plotted));
    }
    plot_->setFixedHeight(fontMetrics().height() * (plotted ? 5 : 2));
    plot_->display(curves);
}

} // namespace texelview
