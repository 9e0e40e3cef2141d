#include "base/messages.h"
#include "core/stacks/slices.h"
#include "ui/panels/panel_parts.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QVBoxLayout>

namespace texelview {

namespace {

PlotData plotOf(const AxisProfile::Profile& profile) {
    if (profile.curves.empty())
        return {};
    const io::Axis& axis = profile.axis;
    const bool hasUnit = axis.spacing > 0;
    PlotData data{.xName =
                      hasUnit ? QString("%1 (%2)").arg(axis.letter).arg(axis.unit) : QString(axis.letter),
                  .placesAreWhole = !hasUnit};
    for (int i = 0; i < std::ssize(profile.curves[0].values); ++i)
        data.places.push_back(hasUnit ? i * axis.spacing : i + 1);
    data.x = {{data.places.front(),
               std::max(data.places.back(), data.places.front() + (hasUnit ? axis.spacing : 1))}};
    for (const auto& [side, format, values] : profile.curves) {
        for (const int channel : format.ownChannels()) {
            if (format.isAlpha(channel))
                continue;
            const QString name = (profile.curves.size() == 1 ? ""
                                  : side == 0                ? "A "
                                                             : "B ") +
                                 QString::fromStdString(format.nameOf(channel));
            PlotData::Series& series = data.series.emplace_back(
                PlotData::Series{name, profile.curves.size() == 1 ? 1 : side, colorOf(format, channel)});
            for (const PixelValue& pixel : values)
                series.values.push_back(
                    double(pixel.channels[channel]) == format.noData ? NAN : double(pixel.channels[channel]));
            series.values.resize(data.places.size(), NAN);
        }
    }
    return data;
}

} // namespace

QWidget* makeAxisSection(AxisProfile& profile, const ViewModel& viewModel) {
    auto* section = new Section("axis", Text::tr("Pixel"));
    auto* plot = new Plot(Text::tr("One pixel along an axis"), "…");
    plot->setObjectName("axisPlot");
    plot->setFixedHeight(120);
    QLabel* place = plainLabel({}, "hint");
    QComboBox* axes = choiceBox("plottedAxis", Text::tr("The axis that the pixel is plotted along"), {});
    QObject::connect(axes, &QComboBox::activated, section,
                     [&](int index) { profile.setAxis(profile.axes()[index].toLatin1()); });
    section->header().addStretch();
    addPlotButtons(section->header(), *plot);
    QHBoxLayout* row = makeRow(nullptr, 6);
    row->addWidget(place, 1);
    row->addWidget(axes);
    section->body().addWidget(plot);
    section->body().addLayout(row);

    const auto refresh = [=, &profile, &viewModel] {
        const std::optional<texel::Point>& pixel = viewModel.state().plotted;
        section->setVisible(pixel && profile.axis() != 0);
        if (section->isHidden())
            return;
        const QString letters = profile.axes();
        setChoices(*axes, letters.split("", Qt::SkipEmptyParts), int(letters.indexOf(profile.axis())));
        axes->setVisible(letters.size() > 1);
        place->setText(Text::tr("%1, %2 along %3").arg(pixel->x).arg(pixel->y).arg(profile.axis()));
        plot->display(plotOf(profile.profile()));
    };
    QObject::connect(&profile, &AxisProfile::changed, section, refresh);
    QObject::connect(&viewModel, &ViewModel::changed, section, refresh);
    refresh();
    return section;
}

} // namespace texelview
