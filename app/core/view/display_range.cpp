#include "core/view/display_range.h"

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
Interval spanOf(const Engine& engine, const Surface& image, Channel shown, ColorMap map) {
    const Format& format = image.format();
    std::optional<int> only;
    if (const int chosen = int(shown) - int(Channel::Red);
        chosen >= 0 && chosen < (format.isData() ? format.channels : 3) && !format.isGrey &&
        (format.isData() || format.channels > 2))
        only = chosen;
    else if (shown == Channel::All && map != ColorMap::Grey && format.isData())
        only = 0;
    if (format.isData() && (!only || format.channels == 1))
        return ValueCensus(engine, image).span().value_or(nothing);
    Interval span = nothing;
    for (const ChannelStatistics& each : statistics(engine, image))
        if (each.count > 0 && !format.isAlpha(each.channel) && each.channel == only.value_or(each.channel))
            span = around(span, {each.least, each.most});
    return span;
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
    // A filter's rounding on a flat image is not to be shown as a pattern.
    const bool isFlat = span.span() <= std::min(std::abs(span.low) * 1e-5, 0.5);
    const double margin = isFlat ? std::max(0.5, std::abs(span.low) * 1e-4) : 0;
    return {span.low - margin, span.high + margin};
}

} // namespace

PaneValues paneValuesFor(const Format& shown, Opening opening, const ValueSettings& settings, int side) {
    if (isFractions(shown))
        opening = Opening::ZeroToOne;
    else if (shown.spectrumSize || (opening == Opening::Window && !shown.shownRange))
        opening = Opening::Auto;
    PaneValues values{{.map = settings.map, .toneMap = settings.toneMap}, false, side};
    const bool isByFile = settings.mode == RangeMode::ByFile;
    if (settings.map == ColorMap::Labels)
        return values;
    if (isByFile && shown.spectrumSize && settings.map == ColorMap::Grey)
        values.look.map = ColorMap::Magma;
    if (settings.mode == RangeMode::Manual)
        values.look.range = settings.ranges[settings.isShared ? 0 : side];
    else if (settings.mode == RangeMode::Auto ||
             (isByFile && (opening == Opening::Auto || settings.map == ColorMap::Diverging)))
        values.findsRange = true;
    else if (isByFile && opening == Opening::ZeroToOne)
        values.look.range = {0, 1};
    else if (isByFile && opening == Opening::Window)
        values.look.range = shown.shownRange;
    return values;
}

void findRanges(const Engine& engine, std::span<const RangedPane> panes, const ViewState& view) {
    // Only numbers of one kind can share a range.
    const auto shares = [&](const RangedPane& a, const RangedPane& b) {
        const Format& first = a.image.format();
        const Format& second = b.image.format();
        const bool isOneKind = first.spectrumSize.has_value() == second.spectrumSize.has_value() &&
                               isFractions(first) == isFractions(second) &&
                               first.shownRange.has_value() == second.shownRange.has_value() &&
                               (first.white() == second.white() || (first.isData() && second.isData()));
        return a.image && b.image && (&a == &b || (view.values.isShared && isOneKind));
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
                span = around(span, spanOf(engine, other.image, view.channel, view.values.map));
        pane.values.look.range = usable(span, view.values.map);
    }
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
