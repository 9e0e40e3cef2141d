#pragma once

#include "math/metrics.h"

#include <cmath>

namespace texel::math {

struct PlainMaths {
    static TEXEL_SHARED float pow(float base, float exponent) { return powf(base, exponent); }
};

/// Turns a pane's working pixels into opaque linear light for the display.
struct Shading {
    /// The change of primaries, the exposure and the choice of channel, in one.
    ColorMatrix toDisplay;
    bool showsAlpha;
    int checkerShift;
    /// For data, which has no alpha: what takes its numbers to levels from 0 to 1. Otherwise 0.
    float levelsPerNumber;

    TEXEL_SHARED Rgba operator()(Rgba pixel, int x, int y) const {
        if (levelsPerNumber != 0) {
            const auto light = [&](float number) {
                return decodeSrgb<PlainMaths>(saturate(number * levelsPerNumber));
            };
            pixel = {light(pixel.r), light(pixel.g), light(pixel.b), 1};
        }
        const float alpha = saturate(pixel.a);
        if (showsAlpha) {
            // Alpha is read as a level of grey, so give it sRGB's spacing, nearly.
            const float grey = alpha * (alpha * (alpha * 0.305306F + 0.682171F) + 0.012523F);
            return {grey, grey, grey, 1};
        }
        const float square = (((x ^ y) >> checkerShift) & 1) != 0 ? 0.1329F : 0.2462F;
        const float behind = square * (1 - alpha);
        const Rgba shown = toDisplay(pixel);
        return {shown.r + behind, shown.g + behind, shown.b + behind, 1};
    }
};

} // namespace texel::math
