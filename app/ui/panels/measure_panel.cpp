#include "ui/panels/measure_panel.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>

#include <cmath>
#include <numeric>

namespace texelview {
namespace {

QLabel* figureLabel(const char* role = "", const QString& text = {}) {
    QLabel* label = plainLabel(text, role);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QHBoxLayout* heading(const QString& title, QLabel* aside) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 6, 0, 0);
    row->addWidget(plainLabel(title, "heading"));
    row->addWidget(aside, 1);
    return row;
}

/// Stored numbers can be subtracted unless one is encoded and the other linear.
QString differenceText(const PixelValue& a, const PixelValue& b, int channel) {
    if ((a.depth == texel::Depth::F32) != (b.depth == texel::Depth::F32))
        return "–";
    const PixelValue& finer = a.white() > b.white() ? a : b;
    const double difference =
        (b.channels[channel] / b.white() - a.channels[channel] / a.white()) * finer.white();
    return (difference > 0 ? "+" : "") + finer.text(difference);
}

} // namespace

MeasurePanel::MeasurePanel(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps)
    : comparison_(comparison), viewModel_(viewModel), scope_(figureLabel("hint")), remarks_(paragraph()),
      resize_(new QPushButton(tr("Resize B to match A"))), position_(figureLabel("hint")),
      histogram_(new Plot(tr("Histogram"), "…")),
      profile_(new Plot(tr("Line profile"), tr("Ctrl+drag a line on the image"))) {
    scope_->setToolTip(tr("Shift+drag on the image to measure a region; Esc goes back to the whole image"));
    resize_->setObjectName("resizeB");
    resize_->setFocusPolicy(Qt::TabFocus);
    connect(resize_, &QPushButton::clicked, &comparison, &Comparison::resizeBToMatchA);
    auto* jumpRow = new QHBoxLayout;
    jumpRow->setSpacing(0);
    for (QAction* action : jumps) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(action == jumps.first() ? Qt::ToolButtonTextBesideIcon
                                                           : Qt::ToolButtonIconOnly);
        jumpRow->addWidget(button, action == jumps.first(), Qt::AlignLeft);
    }

    QHBoxLayout* title = heading(tr("A against B"), scope_);
    title->addWidget(makeMetricChooser());

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 4, 12, 10);
    column->setSpacing(5);
    column->addLayout(title);
    column->addLayout(makeFigures());
    column->addWidget(remarks_);
    column->addWidget(resize_);
    column->addLayout(jumpRow);
    column->addLayout(heading(tr("Pixel"), position_));
    column->addLayout(makeInspector());
    column->addLayout(heading(tr("Histogram"), figureLabel("hint", tr("A filled, B lines"))));
    column->addWidget(histogram_, 10);
    column->addLayout(heading(tr("Line profile"), profileRange_ = figureLabel("hint")));
    column->addWidget(profile_, 10);
    column->addStretch();
    setMinimumWidth(fontMetrics().horizontalAdvance("Differing pixels 33177600 (100.0%)") + 32);

    connect(&comparison, &Comparison::figuresChanged, this, &MeasurePanel::refreshFigures);
    connect(&comparison, &Comparison::figuresChanged, this, &MeasurePanel::refreshHistogram);
    connect(&comparison.probe(), &Probe::changed, this, &MeasurePanel::refreshProbe);
    refreshFigures();
    refreshProbe();
}

QLayout* MeasurePanel::makeFigures() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    for (const texel::MetricInfo& metric : texel::metricCatalog()) {
        const FigureRow row{&metric, plainLabel(labelOf(metric), "hint"), figureLabel()};
        row.name->setToolTip(engineWords(metric.help));
        row.value->setObjectName(labelOf(metric));
        grid->addWidget(row.name, int(figures_.size()), 0);
        grid->addWidget(row.value, int(figures_.size()), 1);
        figures_.push_back(row);
    }
    return grid;
}

QWidget* MeasurePanel::makeMetricChooser() {
    QToolButton* button = iconButton("add", tr("More measures"));
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    Comparer& comparer = comparison_.comparer();
    for (const texel::MetricInfo& metric : texel::metricCatalog()) {
        if (metric.isStandard)
            continue;
        QAction* action = menu->addAction(labelOf(metric), [&](bool isWanted) {
            MetricList metrics = comparer.metrics();
            std::erase(metrics, &metric);
            if (isWanted)
                metrics.push_back(&metric);
            comparer.setMetrics(metrics);
        });
        action->setObjectName("measure-" + io::text(metric.key));
        action->setCheckable(true);
        action->setToolTip(engineWords(metric.help));
        connect(menu, &QMenu::aboutToShow, action,
                [&, action] { action->setChecked(std::ranges::count(comparer.metrics(), &metric) > 0); });
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setStyleSheet("::menu-indicator { image: none; }");
    button->setEnabled(!menu->isEmpty());
    return button;
}

QLayout* MeasurePanel::makeInspector() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(2);
    const QString titles[]{"A", "B", "B − A"};
    for (int column = 0; column < 3; ++column) {
        grid->addWidget(figureLabel("hint", titles[column]), 0, column + 1);
        grid->setColumnStretch(column + 1, 1);
        for (int c = 0; c < 4; ++c) {
            values_[c][column] = figureLabel();
            values_[c][column]->setObjectName(QString("value%1%2").arg(c).arg(column));
            grid->addWidget(values_[c][column], c + 1, column + 1);
        }
    }
    for (int c = 0; c < 4; ++c)
        grid->addWidget(plainLabel(QString("RGBα").at(c), "hint"), c + 1, 0);
    return grid;
}

void MeasurePanel::refreshFigures() {
    const std::optional<Measures>& measures = comparison_.comparer().measures();
    const QString obstacle = comparison_.whyNotComparable();
    const bool isComing = obstacle.isEmpty() && comparison_.isBusy();
    const MetricList& metrics = comparison_.comparer().metrics();
    const Figures figures = measures ? figuresOf(*measures) : Figures();
    for (const auto& [metric, name, value] : figures_) {
        const auto place = std::ranges::find(metrics, metric) - metrics.begin();
        name->setVisible(place < std::ssize(metrics));
        value->setVisible(place < std::ssize(metrics));
        value->setText(place < figures.size() ? figures[place].second : isComing ? "…" : "–");
    }
    const auto& region = viewModel_.state().region;
    scope_->setText(region ? tr("%1×%2 region").arg(region->width).arg(region->height) : tr("whole image"));
    // While figures are on their way the remarks stay, so that the panel does not jump under a slider.
    if (measures || !isComing) {
        remarks_->setText(measures ? caveatsOf(*measures).join(' ') : obstacle);
        remarks_->setVisible(!remarks_->text().isEmpty());
        resize_->setVisible(!obstacle.isEmpty());
    }
}

void MeasurePanel::refreshHistogram() {
    std::array<Plot::Curves, 2> curves;
    const auto& histograms = comparison_.comparer().histograms();
    float tallest = 1e-12F;
    for (int side = 0; histograms && side < 2; ++side) {
        for (int c = 0; c < 3; ++c) {
            const auto& bins = (*histograms)[side][c];
            const double total = std::accumulate(bins.begin(), bins.end(), 1.0);
            // Roots keep small counts in sight, and clipped pixels at either end do not set the scale.
            for (const std::uint32_t count : bins)
                curves[side][c].push_back(float(std::sqrt(count / total)));
            tallest =
                std::max(tallest, *std::max_element(curves[side][c].begin() + 1, curves[side][c].end() - 1));
        }
    }
    for (Plot::Curves& side : curves)
        for (auto& channel : side)
            for (float& value : channel)
                value /= tallest;
    histogram_->display(curves);
}

void MeasurePanel::refreshProbe() {
    const auto& reading = comparison_.probe().reading();
    position_->setText(reading ? QString("%1, %2").arg(reading->position.x).arg(reading->position.y)
                               : QString());
    const auto [a, b] = reading.value_or(Probe::Reading{}).values;
    for (int c = 0; c < 4; ++c) {
        values_[c][0]->setText(a ? a->text(a->channels[c]) : "–");
        values_[c][1]->setText(b ? b->text(b->channels[c]) : "–");
        values_[c][2]->setText(a && b ? differenceText(*a, *b, c) : "–");
    }

    std::array<Plot::Curves, 2> curves;
    for (int side = 0; side < 2; ++side) {
        for (const PixelValue& value : comparison_.probe().profile()[side]) {
            for (int c = 0; c < 3; ++c) {
                const double unit = value.channels[c] / value.white();
                curves[side][c].push_back(float(
                    value.depth == texel::Depth::F32 ? texel::TransferCurve::srgb().toEncoded(unit) : unit));
            }
        }
    }
    float peak = 1;
    for (const Plot::Curves& side : curves)
        for (const auto& channel : side)
            for (const float value : channel)
                peak = std::isfinite(value) ? std::max(peak, value) : peak;
    for (Plot::Curves& side : curves)
        for (auto& channel : side)
            for (float& value : channel)
                value /= peak;
    profileRange_->setText(
        peak > 1 ? tr("up to %1").arg(texel::TransferCurve::srgb().toLinear(peak), 0, 'g', 3) : QString());
    profile_->display(curves);
}

} // namespace texelview
