#include "core/panes/showing.h"
#include "core/live/live_source.h"

#include "core/effects/step_changes.h"
#include "core/effects/true_metadata.h"
#include "core/stacks/projection.h"
#include "core/view/looks.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

Rgb rgbOf(const QColor& color) {
    return {std::uint8_t(color.red()), std::uint8_t(color.green()), std::uint8_t(color.blue())};
}

/// The step's card says why one cannot run.
io::FileInfo infoOfResult(const Subject& image) {
    try {
        io::FileInfo info = infoAfterProjections(image.frame.info, image.recipe);
        info.axes = axesAfter(info.axes, info.size, image.recipe.steps);
        return info;
    } catch (const Error&) {
        return image.frame.info;
    }
}

std::vector<ChannelLook> channelsShown(const Showing& showing) {
    std::vector<ChannelLook> channels = channelLooksOf(infoOfResult(showing.image), showing.look);
    std::erase_if(channels, [](const ChannelLook& each) { return !each.isShown; });
    return channels;
}

Stratum stratumOf(const Overlay& overlay, const std::shared_ptr<const OverlayPixels>& pixels, int index) {
    Stratum stratum{pixels->problem.isEmpty() ? pixels->sheet : Sheet{},
                    overlay.name,
                    {},
                    Blend::Over,
                    overlay.style.opacityNow(),
                    overlay.style.drawsLines,
                    pixels};
    ValueSettings look = overlay.look;
    const bool hasRisingMap =
        look.map != ColorMap::Grey && look.map != ColorMap::Labels && look.map != ColorMap::Flow;
    switch (pixels->kind) {
    case OverlayKind::Labels:
        stratum.values.look.map = ColorMap::Labels;
        stratum.blend = Blend::WhereNonZero;
        break;
    case OverlayKind::Mask:
        stratum.values.look.tint = colorOfLabel(1 + index);
        stratum.blend = Blend::ByAmount;
        break;
    case OverlayKind::Heat:
    case OverlayKind::Flow:
        look.map = pixels->kind == OverlayKind::Flow ? ColorMap::Flow
                   : hasRisingMap                    ? look.map
                                                     : ColorMap::Turbo;
        stratum.values = paneValuesFor(pixels->sheet.whole.surface.format(), Opening::Auto, look);
    }
    stratum.values.look.marksNonFinite = pixels->hasNonFinite;
    // Masks and labels have no range to share.
    stratum.values.mode = stratum.blend == Blend::Over ? stratum.values.mode : RangeMode::Off;
    stratum.values.group = -1 - int(pixels->kind);
    return stratum;
}

} // namespace

io::Axes axesOfResult(const Subject& image) {
    return infoOfResult(image).axes;
}

QStringList whatIsLeftUnshown(const Subject& image, const ViewState& view) {
    io::FileInfo info = image.frame.info;
    if (view.stack != StackView::Frame || projects(image.recipe)) {
        info.frameCount = 1;
        info.layers = info.layersAreBands ? QStringList() : info.layers;
    }
    return io::whatIsLeftUnread(info, image.frame.part.frame);
}

PaneWish Showing::wishIn(const ViewState& view) const {
    PaneWish wish{image};
    if (!image.frame.failure.isEmpty())
        return wish;
    const io::FileInfo info = view.stack == StackView::Frame || (isBesideStack && !isStack(image.frame.info))
                                  ? io::FileInfo{}
                                  : infoOfResult(image);
    if (view.stack == StackView::Mosaic && !stackAxesOf(info).isEmpty())
        wish = {.image = image, .view = view.stack, .tilesAlong = view.tilesAlong, .errors = errors};
    if (view.stack == StackView::Composite && !channelLooksOf(info, look).empty() && !errors) {
        wish.view = view.stack;
        for (const ChannelLook& each : channelsShown(*this))
            wish.channels.push_back(each.channel);
    }
    for (const Overlay& overlay : errors ? std::vector<Overlay>() : overlays)
        wish.overlays.push_back(
            {overlay.subject, overlay.style.kind, overlay.style.drawsLines,
             updateBeside(*image.frame.source, image.frame.part.update, *overlay.subject.frame.source)});
    return wish;
}

void Showing::dress(PaneContent& content, const Arrangement& arrangement) const {
    const io::Axes axes = infoOfResult(image).axes;
    content.across = io::axisNamed(axes, 'X') ? *io::axisNamed(axes, 'X') : io::Axis{};
    content.mosaic = arrangement.mosaic;
    if (arrangement.mosaic)
        std::tie(content.picture, content.closeup) =
            std::tie(arrangement.tiles.whole, arrangement.tiles.closeup);
    if (errors || !content.picture)
        return;
    const bool marksNonFinite =
        arrangement.mosaic ? arrangement.hasNonFinite : content.values.look.marksNonFinite;
    const bool isMoreThanFrame = arrangement.mosaic || projects(image.recipe);
    const Format& format = content.picture.surface.format();
    const bool isBytes = format.depth == Depth::U8 && image.frame.opening == Opening::None;
    content.values = paneValuesFor(
        format, isMoreThanFrame && !isBytes ? openingOfStack(image.frame) : image.frame.opening, look);
    content.values.look.marksNonFinite = marksNonFinite;
    content.values.source = image.frame.source.get();

    if (const std::vector<ChannelLook> channels = channelsShown(*this);
        arrangement.isComposite && channels.size() == arrangement.channels.size()) {
        content.values = {{.tint = Rgb{}}};
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const auto& [channel, color, range, isShown] = channels[i];
            const PaneValues values{{.range = range, .stretch = look.stretch, .tint = rgbOf(color)},
                                    !range,
                                    range                          ? RangeMode::Manual
                                    : look.mode == RangeMode::Full ? look.mode
                                                                   : RangeMode::Auto,
                                    1 + channel};
            content.strata.push_back(
                {{DisplayImage::of(arrangement.channels[i].first)}, arrangement.channels[i].second, values});
        }
    }
    for (std::size_t i = 0; i < std::min(overlays.size(), arrangement.overlays.size()); ++i)
        content.strata.push_back(stratumOf(overlays[i], arrangement.overlays[i], int(i)));
}

} // namespace texelview
