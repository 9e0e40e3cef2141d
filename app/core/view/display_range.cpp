#include "core/view/display_range.h"
#include "core/view/looks.h"

#include <texel/statistics.h>

#include <cmath>
#include <texel/range.h>

namespace texelview {

using namespace texel;

namespace {

constexpr Interval nothing{INFINITY, -INFINITY};

Interval around(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// Of the finite values, alpha aside.
Interval spanOf(const Engine& engine, const RangedPane& pane, Channel shown) {
    const Surface& image = pane.image;
    const Format& format = image.format();
    const ColorMap map = pane.values.look.map;
    const ValueCensus census(engine, map == ColorMap::Flow ? vectorLengths(engine, image) : image);
    const Interval all =
        (pane.values.mode == RangeMode::Full ? census.extremes() : census.spanToShow()).value_or(nothing);
    std::optional<int> only;
    if (const int chosen = int(shown) - int(Channel::Red);
        chosen >= 0 && chosen < (format.isData() ? format.channels : 3) && !format.isGrey &&
        (format.isData() || format.channels > 2))
        only = chosen;
    else if (shown == Channel::All && map != ColorMap::Grey && format.isData())
        only = 0;
    if (!only || format.channels == 1 || map == ColorMap::Flow)
        return all;
    for (const ChannelStatistics& each : statistics(engine, image))
        if (each.count > 0 && each.channel == only)
            return each.most > all.low && each.least < all.high
                       ? Interval{std::max(each.least, all.low), std::min(each.most, all.high)}
                       : Interval{each.least, each.most};
    return nothing;
}

/// What levels make of data.
bool isFractions(const Format& format) {
    return format.declaredRange == Interval{0, 1} && traitsOf(format.depth).isFloat;
}

Interval usable(Interval span, ColorMap map) {
    if (span.low > span.high)
        return {0, 1};
    if (const double most = std::max(-span.low, span.high); map == ColorMap::Diverging)
        span = {-most, most};
    if (map == ColorMap::Flow)
        return {0, span.high > 0 ? span.high : 1};
    // A filter's rounding on a flat image is not to be shown as a pattern.
    const bool isFlat = span.span() <= std::min(std::abs(span.low) * 1e-5, 0.5);
    const double margin = isFlat ? std::max(0.5, std::abs(span.low) * 1e-4) : 0;
    return {span.low - margin, span.high + margin};
}

/// Data of other types or sizes is taken for alike where a range that spans both leaves each readable.
bool shareRange(const Engine& engine, const RangedPane& a, const RangedPane& b, const ViewState& view) {
    if (!a.image || !b.image || &a == &b)
        return a.image && b.image;
    const auto isFree = [](const RangedPane& pane) {
        return pane.values.mode != RangeMode::Manual && pane.values.mode != RangeMode::Off;
    };
    if (!view.sharesLooks || a.values.group != b.values.group || a.values.look.map != b.values.look.map ||
        !isFree(a) || !isFree(b))
        return false;
    const Format& first = a.image.format();
    const Format& second = b.image.format();
    if (areAlike(first, a.image.size(), second,
                 (a.values.source && a.values.source == b.values.source ? a : b).image.size()))
        return first.isData() || first.white() == second.white();
    const auto kindOf = [](const Format& format) {
        return std::tuple(format.isData(), format.channels, format.spectrumSize.has_value(),
                          format.shownRange.has_value(), isFractions(format), format.isLabels());
    };
    if (!first.isData() || kindOf(first) != kindOf(second) || !(a.values.findsRange || b.values.findsRange))
        return false;
    const std::array spans{spanOf(engine, a, view.channel), spanOf(engine, b, view.channel)};
    return 3 * std::min(spans[0].span(), spans[1].span()) > around(spans[0], spans[1]).span();
}

} // namespace

PaneValues paneValuesFor(const Format& shown, Opening opening, const ValueSettings& settings) {
    if (isFractions(shown))
        opening = Opening::ZeroToOne;
    else if (shown.spectrumSize || (opening == Opening::Window && !shown.shownRange))
        opening = Opening::Auto;
    PaneValues values{{.map = settings.map, .toneMap = settings.toneMap, .stretch = settings.stretch},
                      false,
                      settings.mode};
    const bool isByFile = settings.mode == RangeMode::ByFile;
    if (settings.map == ColorMap::Labels)
        return values;
    if (isByFile && shown.spectrumSize && settings.map == ColorMap::Grey)
        values.look.map = ColorMap::Magma;
    if (settings.mode == RangeMode::Manual)
        values.look.range = settings.range;
    else if (settings.mode == RangeMode::Auto || settings.mode == RangeMode::Full ||
             (isByFile && (opening == Opening::Auto || settings.map == ColorMap::Diverging ||
                           settings.map == ColorMap::Flow)))
        values.findsRange = true;
    else if (isByFile && opening == Opening::ZeroToOne)
        values.look.range = {0, 1};
    else if (isByFile && opening == Opening::Window)
        values.look.range = shown.shownRange;
    return values;
}

void findRanges(const Engine& engine, std::span<const RangedPane> panes, const ViewState& view) {
    const auto shares = [&](const RangedPane& a, const RangedPane& b) {
        return shareRange(engine, a, b, view);
    };
    for (const RangedPane& pane : panes) {
        if (std::ranges::none_of(panes, [&](const RangedPane& other) {
                return other.values.findsRange && shares(pane, other);
            })) {
            // Scans are seen through the window of the first.
            if (pane.image && pane.values.look.range &&
                pane.values.look.range == pane.image.format().shownRange)
                pane.values.look.range =
                    std::ranges::find_if(panes, std::bind_front(shares, pane))->values.look.range;
            continue;
        }
        Interval span = nothing;
        for (const RangedPane& other : panes)
            if (shares(pane, other))
                span =
                    around(span, spanOf(engine, other, pane.values.group == 0 ? view.channel : Channel::All));
        pane.values.look.range = usable(span, pane.values.look.map);
    }
}

ColorScale colorsOf(const ValueLook& look, const Format& format) {
    ColorScale colors;
    for (int i = 0; i < 256; ++i)
        colors[i] = colorScale(
            look.map)[std::lround(255 * stretched(look.stretch, (format.isInverted ? 255 - i : i) / 255.0))];
    return colors;
}

bool hasColorBar(const ValueLook& look) {
    const bool isPlain = !look.range && look.map == ColorMap::Grey && look.stretch == Stretch::Linear;
    return !isPlain && !look.tint && look.map != ColorMap::Labels && look.map != ColorMap::Flow;
}

Image smallPicture(const Engine& engine, const Surface& image, Size size, const ValueLook& values,
                   const Look& look) {
    const Pane pane{image, {0, 0, double(size.width), double(size.height)}, Rect::of(size), values};
    return engine.download(renderView(engine, size, {&pane, 1}, look));
}

Image partPicture(const Engine& engine, const Surface& image, Rect part, const ValueLook& values,
                  const Look& look) {
    const Pane pane{
        image,
        {-double(part.x), -double(part.y), double(image.size().width), double(image.size().height)},
        Rect::of(part.size()),
        values};
    return engine.download(renderView(engine, part.size(), {&pane, 1}, look));
}

} // namespace texelview
