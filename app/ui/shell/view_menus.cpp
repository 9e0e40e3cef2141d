#include "ui/shell/view_menus.h"

#include "io/recipes/step_text.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/translation.h"
#include "ui/viewport/view_input.h"
#include "ui/widgets/dialog.h"

#include <QCoreApplication>
#include <QFileDialog>

namespace texelview {

using namespace texel;

namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(ViewMenus)
};

std::function<void()> adding(ViewModel& viewModel, double ViewState::*field, double amount, Interval range) {
    return [=, &viewModel] {
        viewModel.set(field, std::clamp(viewModel.state().*field + amount, range.low, range.high));
    };
}

void addToggle(QMenu* menu, Commands& commands, ViewModel& viewModel, const char* name, const QString& text,
               const char* keys, bool ViewState::*field) {
    commands
        .add(menu, name, text, keys, [=, &viewModel] { viewModel.set(field, !(viewModel.state().*field)); })
        .checkedIf([=, &viewModel] { return viewModel.state().*field; });
}

/// A command for each of a setting's values, and a key that goes through them.
template <typename Value>
void addChoices(QMenu* menu, Commands& commands, ViewModel& viewModel, Value ValueSettings::*field,
                const QString& prefix, std::span<const std::string_view> names, const QStringList& labels,
                const char* keys) {
    commands.add(menu, prefix + "next", Text::tr("The &next one"), keys, [=, &viewModel] {
        viewModel.setValues(field, Value((int(viewModel.state().values.*field) + 1) % labels.size()));
    });
    menu->addSeparator();
    for (int i = 0; i < labels.size(); ++i)
        commands
            .add(menu, prefix + io::text(names[i]), labels[i], "",
                 [=, &viewModel] { viewModel.setValues(field, Value(i)); })
            .checkedIf([=, &viewModel] { return viewModel.state().values.*field == Value(i); });
}

void fillMatchingMenu(QMenu* menu, Commands& commands, const ImageSet& images, ViewModel& viewModel,
                      const Comparison& comparison) {
    const Matching& matching = viewModel.state().matching;
    const auto hasImage = [&] { return images.count() > 0; };
    commands
        .add(menu, "resizeB", Text::tr("Resi&ze B to match A"), "",
             [&] { viewModel.setMatching(&Matching::resizesB, !matching.resizesB); })
        .enabledIf([&] { return comparison.sizesDiffer() || matching.resizesB; })
        .checkedIf([&] { return matching.resizesB; });
    commands
        .add(menu, "align", Text::tr("&Align B with A"), "Shift+A",
             [&] { viewModel.setMatching(&Matching::aligns, !matching.aligns); })
        .enabledIf(hasImage)
        .checkedIf([&] { return matching.aligns; });
    commands
        .add(menu, "mask", Text::tr("Ignore what a mas&k covers…"), "",
             [&, menu] {
                 const Path path =
                     matching.mask.isEmpty()
                         ? QFileDialog::getOpenFileName(
                               menu->parentWidget(),
                               Text::tr("Choose a mask: where it is not black, nothing differs"),
                               images.current()->path().folder().stored(), imageFilter())
                         : QString();
                 viewModel.setMatching(&Matching::mask, path);
             })
        .enabledIf(hasImage)
        .checkedIf([&] { return !matching.mask.isEmpty(); });
    commands
        .add(menu, "border", Text::tr("Leave o&ut a border…"), "",
             [&, menu] {
                 if (const auto text =
                         askForText(menu->parentWidget(), Text::tr("Leave out"),
                                    Text::tr("&Pixels on each side"), QString::number(matching.border)))
                     viewModel.setMatching(&Matching::border, io::parseWholeNumber(*text, {0, maxSide}));
             })
        .enabledIf(hasImage)
        .checkedIf([&] { return matching.border > 0; });
}

} // namespace

void fillViewMenu(QMenu* menu, Commands& commands, ImageSet& images, ViewModel& viewModel, ViewInput& input) {
    const auto hasImage = [&] { return images.count() > 0; };
    const QString modes[]{Text::tr("&Single"),    Text::tr("Side &by side"), Text::tr("S&tacked"),
                          Text::tr("&Grid"),      Text::tr("&Wipe"),         Text::tr("F&licker"),
                          Text::tr("&Difference")};
    for (int i = 0; i < std::ssize(modes); ++i) {
        const QString name = io::text(viewModeNames[i]);
        commands
            .add(menu, name, modes[i], QString::number(i + 1), [&, i] { viewModel.chooseMode(ViewMode(i)); })
            .icon(name)
            .enabledIf(hasImage)
            .checkedIf([&, i] { return viewModel.state().mode == ViewMode(i); });
    }
    menu->addSeparator();
    commands.add(menu, "zoomIn", Text::tr("Zoom &in"), "+; =; Ctrl++; Ctrl+=", [&] { input.zoomStep(1); })
        .enabledIf(hasImage);
    commands.add(menu, "zoomOut", Text::tr("Zoom &out"), "-; Ctrl+-", [&] { input.zoomStep(-1); })
        .enabledIf(hasImage);
    commands
        .add(menu, "fit", Text::tr("&Fit"), "F; Ctrl+0",
             [&] { viewModel.set(&ViewState::zoom, std::nullopt); })
        .icon("fit")
        .enabledIf(hasImage)
        .checkedIf([&] { return !viewModel.state().zoom; });
    commands.add(menu, "actual", Text::tr("&Actual pixels"), "0; Ctrl+1", [&] { input.zoomTo(1); })
        .icon("actual")
        .enabledIf(hasImage);
    addToggle(menu, commands, viewModel, "matchSizes", Text::tr("Show B at A's si&ze"), "Z",
              &ViewState::matchSizes);
    addToggle(menu, commands, viewModel, "pixelValues", Text::tr("&Pixel grid and values from 4800%"), "P",
              &ViewState::showsPixelValues);
    menu->addSeparator();

    QMenu* channels = menu->addMenu(Text::tr("&Channel"));
    for (int i = 0; i < std::ssize(channelNames); ++i) {
        const auto isShown = [&, i] { return viewModel.state().channel == Channel(i); };
        commands
            .add(channels, io::text(channelNames[i]), channelLabels()[i], QString("CRGBAL"[i]),
                 [&, i, isShown] {
                     viewModel.set(&ViewState::channel, isShown() ? Channel::All : Channel(i));
                 })
            .checkedIf(isShown);
    }
    const auto isAutomatic = [&] { return viewModel.state().values.mode == RangeMode::Auto; };
    commands
        .add(menu, "autoRange", Text::tr("A&utomatic display range"), "U",
             [&, isAutomatic] {
                 viewModel.setValues(&ValueSettings::mode,
                                     isAutomatic() ? RangeMode::ByFile : RangeMode::Auto);
             })
        .checkedIf(isAutomatic);
    addChoices(menu->addMenu(Text::tr("Colour &map")), commands, viewModel, &ValueSettings::map, "colormap-",
               colorMapNames, colorMapLabels(), "O");
    addChoices(menu->addMenu(Text::tr("To&ne map")), commands, viewModel, &ValueSettings::toneMap, "tonemap-",
               toneMapNames, toneMapLabels(), "Shift+O");
    commands.add(menu, "brighter", Text::tr("Raise the view's &exposure"), "E",
                 adding(viewModel, &ViewState::exposure, 0.5, exposureRange));
    commands.add(menu, "darker", Text::tr("Lower the view's e&xposure"), "Shift+E",
                 adding(viewModel, &ViewState::exposure, -0.5, exposureRange));
    commands.add(menu, "resetExposure", Text::tr("&Reset the view's exposure"), "Ctrl+E",
                 [&] { viewModel.set(&ViewState::exposure, 0.0); });
}

void fillCompareMenu(QMenu* menu, Commands& commands, ImageSet& images, ViewModel& viewModel,
                     Comparison& comparison, ViewInput& input) {
    const auto hasImage = [&] { return images.count() > 0; };
    const auto isIn = [&](ViewMode mode) { return [&, mode] { return viewModel.state().mode == mode; }; };
    commands.add(menu, "swap", Text::tr("S&wap A and B"), "X", [&] { images.swapSides(); })
        .icon("swap")
        .enabledIf([&] { return images.hasPair(); });
    commands
        .add(menu, "flip", Text::tr("&Flicker to the other image"), "T",
             [&] {
                 viewModel.setFlickerTimer(false);
                 viewModel.set(&ViewState::flickerShowsB, !viewModel.state().flickerShowsB);
             })
        .icon("swap")
        .enabledIf(hasImage);
    commands
        .add(menu, "flickerTimer", Text::tr("Flicker by &timer"), "Shift+T",
             [&] { viewModel.setFlickerTimer(!viewModel.flickersByTimer()); })
        .icon("timer")
        .enabledIf(hasImage)
        .checkedIf([&] { return viewModel.flickersByTimer(); });
    commands
        .add(menu, "wipeLeft", Text::tr("Move the wipe &left"), "Alt+Left",
             adding(viewModel, &ViewState::wipe, -0.025, {0, 1}))
        .enabledIf(isIn(ViewMode::Wipe));
    commands
        .add(menu, "wipeRight", Text::tr("Move the wipe &right"), "Alt+Right",
             adding(viewModel, &ViewState::wipe, 0.025, {0, 1}))
        .enabledIf(isIn(ViewMode::Wipe));
    menu->addSeparator();

    for (int i = 0; i < std::ssize(mapCatalog()); ++i) {
        commands
            .add(menu, io::text(mapCatalog()[i].name) + "Map", Text::tr("%1 map").arg(mapLabels()[i]),
                 io::text(mapCatalog()[i].shortcut),
                 [&, i] {
                     viewModel.set(&ViewState::map, MapKind(i));
                     if (viewModel.state().mode == ViewMode::Grid)
                         viewModel.set(&ViewState::gridShowsMaps, true);
                     else
                         viewModel.chooseMode(ViewMode::Difference);
                 })
            .enabledIf(hasImage)
            .checkedIf(
                [&, i] { return viewModel.state().showsMaps() && viewModel.state().map == MapKind(i); });
    }
    commands
        .add(menu, "gridMaps", Text::tr("Maps in the &grid"), "Shift+G",
             [&] {
                 viewModel.set(&ViewState::gridShowsMaps,
                               viewModel.state().mode != ViewMode::Grid || !viewModel.state().gridShowsMaps);
                 viewModel.chooseMode(ViewMode::Grid);
             })
        .icon("difference")
        .enabledIf(hasImage)
        .checkedIf(
            [&] { return viewModel.state().mode == ViewMode::Grid && viewModel.state().gridShowsMaps; });
    const auto showsMaps = [&] { return viewModel.state().showsMaps(); };
    const auto scalingGain = [&](double factor) {
        return [&, factor] {
            viewModel.set(&ViewState::gain,
                          std::clamp(viewModel.state().gain * factor, gainRange.low, gainRange.high));
        };
    };
    commands.add(menu, "moreGain", Text::tr("&Double the map's gain"), "]", scalingGain(2))
        .enabledIf(showsMaps);
    commands.add(menu, "lessGain", Text::tr("&Halve the map's gain"), "[", scalingGain(0.5))
        .enabledIf(showsMaps);
    menu->addSeparator();

    const auto canJump = [&, hasImage] { return hasImage() && comparison.whyNotComparable().isEmpty(); };
    const auto jump = [&](int step) { return [&, step] { comparison.comparer().findDifference(step); }; };
    commands.add(menu, "worst", Text::tr("W&orst difference"), "W", jump(0)).icon("worst").enabledIf(canJump);
    commands.add(menu, "nextDifference", Text::tr("&Next difference"), "N", jump(1))
        .icon("down")
        .enabledIf(canJump);
    commands.add(menu, "previousDifference", Text::tr("&Previous difference"), "Shift+N", jump(-1))
        .icon("up")
        .enabledIf(canJump);
    commands
        .add(menu, "brightest", Text::tr("&Brightest pixel"), "J",
             [&] { comparison.summaries().find(Sought::Brightest); })
        .enabledIf(hasImage);
    commands
        .add(menu, "nextNan", Text::tr("Ne&xt NaN"), "Shift+J",
             [&] { comparison.summaries().find(Sought::NotANumber, {}, true); })
        .enabledIf(hasImage);
    menu->addSeparator();
    commands
        .add(menu, "measureVisible", Text::tr("Measure the &visible region (or Shift+drag)"), "V",
             [&] { input.measureVisiblePart(); })
        .enabledIf(hasImage);
    commands
        .add(menu, "profileRow", Text::tr("Profile the &middle row (or Ctrl+drag a line)"), "Shift+V",
             [&] { input.profileVisibleRow(); })
        .enabledIf(hasImage);
    fillMatchingMenu(menu, commands, images, viewModel, comparison);
}

} // namespace texelview
