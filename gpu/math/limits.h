// Keeps a sharp filter from ringing, by holding its result to the values that it was made from.
#pragma once

#include "math/edge.h"
#include "math/interpolation.h"
#include "math/renumbering.h"

namespace texel::math {

/// Where a result lies in its source, and how far from there the filter's middle lobe and all its lobes
/// reach.
struct Footprint {
    double x, y;
    float lobeX, lobeY;
    int lobes;
};

/// The least and the largest of each lane.
struct Bounds {
    Rgba low{INFINITY, INFINITY, INFINITY, INFINITY};
    Rgba high{-INFINITY, -INFINITY, -INFINITY, -INFINITY};

    TEXEL_SHARED void add(Rgba p) {
        const auto lower = [](float value, float least) { return value < least ? value : least; };
        const auto higher = [](float value, float most) {
            const float present = value < absentMark ? value : -INFINITY;
            return present > most ? present : most;
        };
        low = {lower(p.r, low.r), lower(p.g, low.g), lower(p.b, low.b), lower(p.a, low.a)};
        high = {higher(p.r, high.r), higher(p.g, high.g), higher(p.b, high.b), higher(p.a, high.a)};
    }

    TEXEL_SHARED Rgba nearest(Rgba p) const {
        const auto held = [](float value, float least, float most) {
            return least > most ? value : value < least ? least : value > most ? most : value;
        };
        return {held(p.r, low.r, high.r), held(p.g, low.g, high.g), held(p.b, low.b, high.b),
                held(p.a, low.a, high.a)};
    }

    /// But for rounding, which takes a flat area out of its bounds.
    TEXEL_SHARED bool holds(Rgba p) const {
        const auto isHeld = [](float value, float least, float most) {
            const float slack = fabsf(value) * 0x1p-20F;
            return value + slack >= least && value - slack <= most;
        };
        return isHeld(p.r, low.r, high.r) && isHeld(p.g, low.g, high.g) && isHeld(p.b, low.b, high.b) &&
               isHeld(p.a, low.a, high.a);
    }
};

/// `low` and `high` are those under the middle lobe, which a sharp detail may leave by twice their spread. A
/// value further out comes from a sun under an outer lobe, and sinks back to their middle. V is a float or a
/// vector of them.
template <typename V>
TEXEL_SHARED V withoutHalo(V value, V low, V high) {
    const V middle = low * 0.5F + high * 0.5F;
    const V distance = value > middle ? value - middle : middle - value;
    const V room = (high - low) * 5.0F - distance;
    const V left = room > 0.0F ? room : V{};
    return distance <= room ? value : value > middle ? middle + left : middle - left;
}

TEXEL_SHARED Rgba withoutHalo(Rgba p, const Bounds& lobe) {
    const auto& [low, high] = lobe;
    const auto each = [](float value, float least, float most) {
        return least > most ? value : withoutHalo(value, least, most);
    };
    return {each(p.r, low.r, high.r), each(p.g, low.g, high.g), each(p.b, low.b, high.b),
            each(p.a, low.a, high.a)};
}

/// The pixels whose centres are less than so far from a footprint's, both ends included.
struct Reach {
    int left, top, right, bottom;

    TEXEL_SHARED static Reach of(const Footprint& at, float across, float down) {
        const auto floorOf = [](double value) { return int(value) - (value < int(value)); };
        // A pixel at exactly that distance has no weight, however the centre was rounded.
        const double x = across - 1e-4;
        const double y = down - 1e-4;
        return {floorOf(at.x - x + 0.5), floorOf(at.y - y + 0.5), -floorOf(1.5 - at.x - x),
                -floorOf(1.5 - at.y - y)};
    }
    TEXEL_SHARED static Reach ofKernel(const Footprint& at) {
        return of(at, at.lobeX * float(at.lobes), at.lobeY * float(at.lobes));
    }
};

/// Adds those pixels until they hold the result.
template <typename Fetch>
TEXEL_SHARED bool surrounds(Reach reach, Rgba result, Bounds& bounds, const Fetch& fetch) {
    for (int y = reach.top; y <= reach.bottom; ++y) {
        // Several at once, so that a GPU waits for them together.
        int x = reach.left;
        for (; x + 3 <= reach.right; x += 4) {
            const Rgba four[4]{fetch(x, y), fetch(x + 1, y), fetch(x + 2, y), fetch(x + 3, y)};
            TEXEL_UNROLL
            for (const Rgba& pixel : four)
                bounds.add(pixel);
        }
        for (; x <= reach.right; ++x)
            bounds.add(fetch(x, y));
        if (bounds.holds(result))
            return true;
    }
    return false;
}

/// Removes a halo, and says whether the pixels under the middle lobe hold what is left. Most results lie
/// among the four nearest, and cost no more than reading those.
template <typename Fetch>
TEXEL_SHARED bool settlesNearby(Rgba& result, const Footprint& at, Bounds& bounds, const Fetch& fetch) {
    const auto [left, top, right, bottom] =
        Reach::of(at, at.lobeX < 1 ? at.lobeX : 1, at.lobeY < 1 ? at.lobeY : 1);
    const Rgba nearest[4]{fetch(left, top), fetch(right, top), fetch(left, bottom), fetch(right, bottom)};
    TEXEL_UNROLL
    for (const Rgba& pixel : nearest)
        bounds.add(pixel);
    if (bounds.holds(result) || ((at.lobeX > 1 || at.lobeY > 1) &&
                                 surrounds(Reach::of(at, at.lobeX, at.lobeY), result, bounds, fetch)))
        return true;
    result = withoutHalo(result, bounds);
    return bounds.holds(result);
}

/// The result within the values under the kernel, and without a halo.
template <typename Fetch>
TEXEL_SHARED Rgba withoutRinging(Rgba result, const Footprint& at, const Fetch& fetch) {
    Bounds bounds;
    if (!settlesNearby(result, at, bounds, fetch))
        surrounds(Reach::ofKernel(at), result, bounds, fetch);
    return bounds.nearest(result);
}

/// A rotation holds its result by the 4 x 4 pixels that it has read anyway. So near a pixel's centre, floats
/// cannot tell which those are, and a Reach must decide.
TEXEL_SHARED bool isNearCentre(float fraction) {
    return fabsf(fraction - 0.5F) > 0.4997F;
}

} // namespace texel::math
