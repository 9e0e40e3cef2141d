#include "ui/shell/window_parts.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/dialog.h"

#include <QFileDialog>

namespace texelview {

using namespace texel;

namespace {

std::function<void()> adding(ViewModel& viewModel, double ViewState::*field, double amount, Interval range) {
    return [=, &viewModel] {
        viewModel.set(field, std::clamp(viewModel.state().*field + amount, range.low, range.high));
    };
}

void addToggle(CommandMenu& menu, ViewModel& viewModel, const char* name, const QString& text,
               const char* keys, bool ViewState::*field) {
    menu.add(name, text, keys, [=, &viewModel] { viewModel.set(field, !(viewModel.state().*field)); })
        .checkedIf([=, &viewModel] { return viewModel.state().*field; });
}

/// A command for each of a setting's values, and a key that goes through them.
template <typename Value>
void addChoices(CommandMenu& menu, Looks& looks, Value ValueSettings::*field, const QString& prefix,
                std::span<const std::string_view> names, const QStringList& labels, const char* keys) {
    menu.add(prefix + "next", Text::tr("The &next one"), keys,
             [=, &looks] { looks.set(field, Value((int(looks.values().*field) + 1) % labels.size())); });
    menu.addSeparator();
    for (int i = 0; i < labels.size(); ++i)
        menu.add(prefix + io::text(names[i]), labels[i], "", [=, &looks] { looks.set(field, Value(i)); })
            .checkedIf([=, &looks] { return looks.values().*field == Value(i); });
}

void fillMatchingMenu(CommandMenu& menu, const ImageSet& images, ViewModel& viewModel,
                      const Comparison& comparison) {
    const Matching& matching = viewModel.state().matching;
    const auto hasImage = [&] { return images.count() > 0; };
    menu.add("resizeB", Text::tr("Resi&ze B to match A"), "",
             [&] { viewModel.setMatching(&Matching::resizesB, !matching.resizesB); })
        .enabledIf([&] { return comparison.sizesDiffer() || matching.resizesB; })
        .checkedIf([&] { return matching.resizesB; });
    menu.add("align", Text::tr("&Align B with A"), "Shift+A",
             [&] { viewModel.setMatching(&Matching::aligns, !matching.aligns); })
        .enabledIf(hasImage)
        .checkedIf([&] { return matching.aligns; });
    menu.add("mask", Text::tr("Ignore what a mas&k covers…"), "",
             [&] {
                 const Path path =
                     matching.mask.isEmpty()
                         ? QFileDialog::getOpenFileName(
                               menu.parentWidget(),
                               Text::tr("Choose a mask: where it is not black, nothing differs"),
                               images.current()->path().folder().stored(), imageFilter())
                         : QString();
                 viewModel.setMatching(&Matching::mask, path);
             })
        .enabledIf(hasImage)
        .checkedIf([&] { return !matching.mask.isEmpty(); });
    menu.add("border", Text::tr("Leave o&ut a border…"), "",
             [&] {
                 if (const auto text =
                         askForText(menu.parentWidget(), Text::tr("Leave out"),
                                    Text::tr("&Pixels on each side"), QString::number(matching.border)))
                     viewModel.setMatching(&Matching::border, io::parseWholeNumber(*text, {0, maxSide}));
             })
        .enabledIf(hasImage)
        .checkedIf([&] { return matching.border > 0; });
}

} // namespace

void fillViewMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, ViewInput& input) {
    const auto hasImage = [&] { return images.count() > 0; };
    const QString modes[]{Text::tr("&Single"),    Text::tr("Side &by side"), Text::tr("S&tacked"),
                          Text::tr("&Grid"),      Text::tr("&Wipe"),         Text::tr("F&licker"),
                          Text::tr("&Difference")};
    for (int i = 0; i < std::ssize(modes); ++i) {
        const QString name = io::text(viewModeNames[i]);
        menu.add(name, modes[i], QString::number(i + 1), [&, i] { viewModel.chooseMode(ViewMode(i)); })
            .icon(name)
            .enabledIf(hasImage)
            .checkedIf([&, i] { return viewModel.state().mode == ViewMode(i); });
    }
    menu.addSeparator();
    CommandMenu& zoom = menu.addSubmenu(Text::tr("&Zoom"));
    zoom.add("zoomIn", Text::tr("Zoom &in"), "+; =; Ctrl++; Ctrl+=", [&] { input.zoomStep(1); })
        .enabledIf(hasImage);
    zoom.add("zoomOut", Text::tr("Zoom &out"), "-; Ctrl+-", [&] { input.zoomStep(-1); }).enabledIf(hasImage);
    zoom.add("fit", Text::tr("&Fit"), "F; Ctrl+0", [&] { viewModel.set(&ViewState::zoom, std::nullopt); })
        .icon("fit")
        .enabledIf(hasImage)
        .checkedIf([&] { return !viewModel.state().zoom; });
    zoom.add("actual", Text::tr("&Actual pixels"), "0; Ctrl+1", [&] { input.zoomTo(1); })
        .icon("actual")
        .enabledIf(hasImage);
    addToggle(zoom, viewModel, "matchSizes", Text::tr("Show B at A's si&ze"), "Z", &ViewState::matchSizes);
    addToggle(zoom, viewModel, "pixelValues", Text::tr("&Pixel grid and values from 4800%"), "P",
              &ViewState::showsPixelValues);
    CommandMenu& channels = menu.addSubmenu(Text::tr("&Channel"));
    for (int i = 0; i < std::ssize(channelNames); ++i) {
        const auto isShown = [&, i] { return viewModel.state().channel == Channel(i); };
        channels
            .add(io::text(channelNames[i]), channelLabels()[i], QString("CRGBAL"[i]),
                 [&, i, isShown] {
                     viewModel.set(&ViewState::channel, isShown() ? Channel::All : Channel(i));
                 })
            .checkedIf(isShown);
    }
}

void fillValuesMenu(CommandMenu& menu, ViewModel& viewModel, Looks& looks) {
    const auto isIn = [&](RangeMode mode) { return looks.values().mode == mode; };
    menu.add("autoRange", Text::tr("A&utomatic display range; again, all values"), "U",
             [&, isIn] {
                 looks.set(&ValueSettings::mode, isIn(RangeMode::Auto)   ? RangeMode::Full
                                                 : isIn(RangeMode::Full) ? RangeMode::ByFile
                                                                         : RangeMode::Auto);
             })
        .checkedIf([=] { return isIn(RangeMode::Auto) || isIn(RangeMode::Full); });
    addChoices(menu.addSubmenu(Text::tr("&Stretch")), looks, &ValueSettings::stretch, "stretch-",
               stretchNames, stretchLabels(), "");
    addChoices(menu.addSubmenu(Text::tr("Colour &map")), looks, &ValueSettings::map, "colormap-",
               colorMapNames, colorMapLabels(), "O");
    addChoices(menu.addSubmenu(Text::tr("To&ne map")), looks, &ValueSettings::toneMap, "tonemap-",
               toneMapNames, toneMapLabels(), "Shift+O");
    menu.add("brighter", Text::tr("Raise the view's &exposure"), "E",
             adding(viewModel, &ViewState::exposure, 0.5, exposureRange));
    menu.add("darker", Text::tr("Lower the view's e&xposure"), "Shift+E",
             adding(viewModel, &ViewState::exposure, -0.5, exposureRange));
    menu.add("resetExposure", Text::tr("&Reset the view's exposure"), "Ctrl+E",
             [&] { viewModel.set(&ViewState::exposure, 0.0); });
}

void fillCompareMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, Comparison& comparison,
                     ViewInput& input) {
    const auto hasImage = [&] { return images.count() > 0; };
    const auto isIn = [&](ViewMode mode) { return [&, mode] { return viewModel.state().mode == mode; }; };
    menu.add("swap", Text::tr("S&wap A and B"), "X", [&] { images.swapSides(); }).icon("swap").enabledIf([&] {
        return images.hasPair();
    });
    CommandMenu& overlaid = menu.addSubmenu(Text::tr("&Flicker and wipe"));
    overlaid
        .add("flip", Text::tr("&Flicker to the other image"), "T",
             [&] {
                 viewModel.setFlickerTimer(false);
                 viewModel.set(&ViewState::flickerShowsB, !viewModel.state().flickerShowsB);
             })
        .icon("swap")
        .enabledIf(hasImage);
    overlaid
        .add("flickerTimer", Text::tr("Flicker by &timer"), "Shift+T",
             [&] { viewModel.setFlickerTimer(!viewModel.flickersByTimer()); })
        .icon("timer")
        .enabledIf(hasImage)
        .checkedIf([&] { return viewModel.flickersByTimer(); });
    overlaid
        .add("wipeLeft", Text::tr("Move the wipe &left"), "Alt+Left",
             adding(viewModel, &ViewState::wipe, -0.025, {0, 1}))
        .enabledIf(isIn(ViewMode::Wipe));
    overlaid
        .add("wipeRight", Text::tr("Move the wipe &right"), "Alt+Right",
             adding(viewModel, &ViewState::wipe, 0.025, {0, 1}))
        .enabledIf(isIn(ViewMode::Wipe));
    CommandMenu& maps = menu.addSubmenu(Text::tr("&Difference maps"));
    for (int i = 0; i < std::ssize(mapCatalog()); ++i) {
        maps.add(io::text(mapCatalog()[i].name) + "Map", Text::tr("%1 map").arg(mapLabels()[i]),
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
    maps.add("gridMaps", Text::tr("Maps in the &grid"), "Shift+G",
             [&] {
                 viewModel.set(&ViewState::gridShowsMaps,
                               viewModel.state().mode != ViewMode::Grid || !viewModel.state().gridShowsMaps);
                 viewModel.chooseMode(ViewMode::Grid);
             })
        .icon("difference")
        .shortly(Text::tr("Maps"))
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
    maps.add("moreGain", Text::tr("&Double the map's gain"), "]", scalingGain(2)).enabledIf(showsMaps);
    maps.add("lessGain", Text::tr("&Halve the map's gain"), "[", scalingGain(0.5)).enabledIf(showsMaps);
    menu.addSeparator();

    const auto canJump = [&, hasImage] { return hasImage() && comparison.whyNotComparable().isEmpty(); };
    const auto jump = [&](int step) { return [&, step] { comparison.comparer().findDifference(step); }; };
    menu.add("worst", Text::tr("W&orst difference"), "W", jump(0)).icon("worst").enabledIf(canJump);
    menu.add("nextDifference", Text::tr("&Next difference"), "N", jump(1)).icon("down").enabledIf(canJump);
    menu.add("previousDifference", Text::tr("&Previous difference"), "Shift+N", jump(-1))
        .icon("up")
        .enabledIf(canJump);
    menu.add("brightest", Text::tr("&Brightest pixel"), "J",
             [&] { comparison.summaries().find(Sought::Brightest); })
        .enabledIf(hasImage);
    menu.add("nextNan", Text::tr("Ne&xt NaN"), "Shift+J",
             [&] { comparison.summaries().find(Sought::NotANumber, {}, true); })
        .enabledIf(hasImage);
    menu.addSeparator();
    menu.add("measureVisible", Text::tr("Measure the &visible region (or Shift+drag)"), "V",
             [&] { input.measureVisiblePart(); })
        .enabledIf(hasImage);
    menu.add("profileRow", Text::tr("Profile the &middle row (or Ctrl+drag a line)"), "Shift+V",
             [&] { input.profileVisibleRow(); })
        .enabledIf(hasImage);
    fillMatchingMenu(menu.addSubmenu(Text::tr("&Line up and leave out")), images, viewModel, comparison);
}

} // namespace texelview
