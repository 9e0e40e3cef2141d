
#include "base/messages.h"
#include "model/live/convergence.h"
#include "ui/panels/panel_parts.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

namespace texelview {
namespace {

PlotData plotOf(const std::vector<Convergence::Sample>& samples, const texel::MetricInfo& metric) {
    PlotData data{Text::tr("Seconds"), {{0, std::max(samples.back().seconds, 1.0)}}};
    PlotData::Series& series =
        data.series.emplace_back(PlotData::Series{labelOf(metric), 1, QColor(0x8a, 0xb8, 0xf0)});
    for (const auto& [seconds, measures] : samples) {
        const auto found =
            std::ranges::find(measures.values, &metric, [](const auto& entry) { return entry.first; });
        data.places.push_back(seconds);
        series.values.push_back(found == measures.values.end() ? NAN : found->second.value_or(NAN));
    }
    return data;
}

} // namespace

QWidget* makeConvergenceSection(const ImageSet& images, const Comparison& comparison) {
    auto* section = new Section("convergence", Text::tr("Over time"));
    auto* history = new Convergence(images, comparison);
    history->setParent(section);
    auto* plot = new Plot(Text::tr("Over time"), "…");
    plot->setObjectName("convergence");
    plot->setFixedHeight(120);
    QComboBox* choice = choiceBox("convergenceMetric", Text::tr("The measure that is plotted"), {});
    QToolButton* restart = iconButton("reset", Text::tr("Start the plot again"));
    section->header().addStretch();
    addPlotButtons(section->header(), *plot);
    auto* row = new QHBoxLayout;
    row->addWidget(choice, 1);
    row->addWidget(restart);
    section->body().addWidget(plot);
    section->body().addLayout(row);

    const auto refresh = [=, &comparison, listed = std::make_shared<MetricList>()] {
        const bool hasCurve = history->samples().size() > 1;
        section->setVisible(hasCurve);
        if (*listed != comparison.metrics()) {
            *listed = comparison.metrics();
            const QString chosen = choice->currentText();
            choice->clear();
            for (const texel::MetricInfo* metric : *listed)
                choice->addItem(labelOf(*metric));
            choice->setCurrentIndex(std::max(choice->findText(chosen), 0));
        }
        plot->display(hasCurve && !listed->empty()
                          ? plotOf(history->samples(), *listed->at(choice->currentIndex()))
                          : PlotData());
    };
    // Updates may come hundreds of times a second.
    auto* soon = new Delay(100, refresh);
    soon->setParent(section);
    QObject::connect(history, &Convergence::changed, soon, &Delay::start);
    QObject::connect(choice, &QComboBox::activated, section, refresh);
    QObject::connect(restart, &QToolButton::clicked, history, &Convergence::clear);
    refresh();
    return section;
}

} // namespace texelview
