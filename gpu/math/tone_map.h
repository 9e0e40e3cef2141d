#pragma once

#include "math/rgba.h"

#include <texel/color.h>

namespace texel::math {

/// A working pixel's straight colour, through one of the two curves. ACES is Narkowicz's fit (2016).
TEXEL_SHARED Rgba toneMapped(ToneMap map, Rgba p) {
    const float alpha = lightAlpha(p);
    const auto mapped = [&](float value) {
        // Both are 1 long before the square could overflow.
        const float c = value > 0 ? (value < 1e9F * alpha ? value / alpha : 1e9F) : 0;
        const float x = 0.6F * c;
        return alpha * (map == ToneMap::Reinhard
                            ? c / (1 + c)
                            : saturate(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F)));
    };
    return {mapped(p.r), mapped(p.g), mapped(p.b), p.a};
}

} // namespace texel::math
