#include "ui/panels/panels.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

namespace texelview {
namespace {

PlotData plotOf(const Summaries::Summary& summary, bool hasPair) {
    PlotData data{.xName = Text::tr("Value"), .x = summary.axis, .areCounts = true};
    const std::size_t bins = summary.sides[0].counts[0].size();
    for (std::size_t i = 0; i < bins; ++i)
        data.places.push_back(summary.axis.valueAt((double(i) + 0.5) / double(bins)));
    // Whole levels would come out a hair beside themselves.
    for (double& place : data.places)
        place = QString::number(place, 'g', 12).toDouble();
    for (int side = 0; side <= int(hasPair); ++side) {
        const auto& [format, statistics, counts, unit] = summary.sides[side];
        for (std::size_t i = 0; i < counts.size(); ++i)
            if (const int channel = statistics[i].channel; !format.isAlpha(channel))
                data.series.push_back(
                    {(side == 0 ? "A " : "B ") + QString::fromStdString(format.nameOf(channel)), side,
                     colorOf(format, channel), counts[i]});
    }
    return data;
}

} // namespace

QWidget* makeHistogramSection(const ImageSet& images, Comparison& comparison, Looks& looks) {
    Summaries& summaries = comparison.summaries();
    auto* section = new Section("histogram", Text::tr("Histogram"));
    auto* plot = new Plot(Text::tr("Histogram"), "…");
    plot->setObjectName("histogram");
    plot->setToolTip(Text::tr(
        "A is filled, and B is lines. Drag to set the display range; double-click for the automatic one."));
    plot->setFixedHeight(110);
    QToolButton* logarithm = textButton("histogramLogValues", Text::tr("log x"),
                                        Text::tr("A logarithmic scale of values, for HDR"));
    logarithm->setCheckable(true);
    section->header().addStretch();
    section->header().addWidget(logarithm);
    addPlotButtons(section->header(), *plot);
    section->body().addWidget(plot);

    // The plot is in A's numbers, and its handles are those of the image whose look is being set.
    const auto unit = [&] {
        return summaries.summary()
                   ? summaries.summary()->sides[int(!looks.target().showsSameAs(images.side(0)))].unit
                   : 1;
    };
    const auto showRange = [=, &looks] {
        const auto range = looks.rangeShown(looks.target());
        plot->allowRange(range ? std::optional(texel::Interval{range->low / unit(), range->high / unit()})
                               : std::nullopt);
    };
    QObject::connect(logarithm, &QToolButton::clicked, &summaries, &Summaries::setLogarithmic);
    QObject::connect(&summaries, &Summaries::changed, plot, [=, &summaries, &comparison] {
        plot->display(summaries.summary() ? plotOf(*summaries.summary(), comparison.hasPair()) : PlotData());
        if (summaries.summary())
            logarithm->setChecked(summaries.summary()->isLogarithmic);
        showRange();
    });
    QObject::connect(&looks, &Looks::changed, plot, showRange);
    QObject::connect(plot, &Plot::rangeDragged, plot, [=, &looks](texel::Interval range) {
        looks.setRange({range.low * unit(), range.high * unit()});
    });
    QObject::connect(plot, &Plot::doubleClicked, plot,
                     [&] { looks.set(&ValueSettings::mode, RangeMode::Auto); });
    return section;
}

} // namespace texelview
