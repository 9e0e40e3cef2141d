#include "ui/panels/panels.h"

#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

namespace texelview {
namespace {

PlotData plotOf(const Probe::Profile& profile, const Sides& pair, double length) {
    const std::size_t count = profile[0].size();
    if (count < 2 || !pair.a || !pair.b)
        return {};
    PlotData data{Text::tr("Distance"), {{0, std::max(length, 1.0)}}};
    for (std::size_t i = 0; i < count; ++i)
        data.places.push_back(length * double(i) / double(count - 1));
    for (const int side : {0, 1}) {
        const texel::Format& format = (side == 0 ? pair.a : pair.b).format();
        // B is drawn in A's numbers.
        const double unit =
            format.isData() || pair.a.format().isData() ? 1 : pair.a.format().white() / format.white();
        for (const int channel : side == 1 && pair.a == pair.b ? std::vector<int>() : format.ownChannels()) {
            if (format.isAlpha(channel))
                continue;
            PlotData::Series series{(side == 0 ? "A " : "B ") +
                                        QString::fromStdString(format.nameOf(channel)),
                                    side, colorOf(format, channel)};
            for (const PixelValue& pixel : profile[side])
                series.values.push_back(double(pixel.channels[channel]) == format.noData
                                            ? NAN
                                            : double(pixel.channels[channel]) * unit);
            data.series.push_back(series);
        }
    }
    return data;
}

} // namespace

QWidget* makeProfileSection(Comparison& comparison, const ViewModel& viewModel) {
    auto* section = new Section("profile", Text::tr("Line profile"));
    auto* plot = new Plot(Text::tr("Line profile"), "…");
    plot->setObjectName("profile");
    plot->setFixedHeight(120);
    section->header().addStretch();
    addPlotButtons(section->header(), *plot);
    section->body().addWidget(plot);
    const auto refresh = [=, &comparison, &viewModel] {
        const auto& line = viewModel.state().line;
        const Sides pair = comparison.comparer().linedUp();
        // The last plot stays while the next is on its way.
        if (const bool hasPair = pair.a && pair.b; !line || (!hasPair && !comparison.isRunning()))
            plot->display({});
        else if (hasPair && !comparison.probe().isRunning())
            plot->display(plotOf(comparison.probe().profile(), pair, line->length()));
        section->setVisible(line.has_value());
    };
    QObject::connect(&comparison.probe(), &Probe::changed, section, refresh);
    QObject::connect(&comparison, &Comparison::figuresChanged, section, refresh);
    refresh();
    return section;
}

} // namespace texelview
