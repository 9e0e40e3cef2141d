#pragma once

#include "math/rgba.h"
#include "texel/sampling.h"

namespace texel::math {

TEXEL_SHARED int floorModulo(int value, int period) {
    const int rest = value % period;
    return rest < 0 ? rest + period : rest;
}

/// The pixel that stands for `index` along an axis of `length`, or -1 for a transparent one.
TEXEL_SHARED int edgeIndex(int index, int length, Edge edge) {
    if (unsigned(index) < unsigned(length))
        return index;
    if (edge == Edge::Transparent)
        return -1;
    if (edge == Edge::Clamp)
        return index < 0 ? 0 : length - 1;
    if (edge == Edge::Wrap)
        return floorModulo(index, length);
    const int folded = floorModulo(index, 2 * length);
    return folded < length ? folded : 2 * length - 1 - folded;
}

} // namespace texel::math
