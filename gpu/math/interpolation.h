#pragma once

#include "math/rgba.h"
#include "texel/sampling.h"

namespace texel::math {

/// Pixels a side that a filter reads when it is not widened.
TEXEL_SHARED constexpr int tapCount(Filter filter) {
    return filter == Filter::Nearest ? 1 : 2 * int(filter);
}

/// The weights, summing to 1, for a sample `t` (0 to 1) of the way between the two middle taps. Value
/// is a float or a vector of them.
template <int Taps, typename Value>
TEXEL_SHARED void interpolationWeights(Value t, Value (&weights)[Taps]) {
    if constexpr (Taps == 2) {
        weights[0] = 1.0F - t;
        weights[1] = t;
    } else if constexpr (Taps == 4) {
        const Value u = 1.0F - t;
        const Value outer = -0.5F * t * u;
        weights[0] = outer * u;
        weights[3] = outer * t;
        weights[1] = u - outer * (2.0F * u - t);
        weights[2] = t - outer * (2.0F * t - u);
    } else {
        // Lanczos is sinc(d) sinc(d / 3). The taps share sin(pi d) but for its sign, so normalising
        // cancels it. The nudge keeps d from zero, and the series is that of sin(x) / x.
        t = t * (1.0F - 2.4e-7F) + 1.2e-7F;
        Value sum = t * 0.0F;
        TEXEL_UNROLL
        for (int tap = 0; tap < Taps; ++tap) {
            const Value d = t - float(tap - 2);
            const Value x = d * d * 1.09662271F;
            Value sinc = x * -7.64716373e-13F + 1.60590438e-10F;
            sinc = ((sinc * x - 2.50521084e-8F) * x + 2.75573192e-6F) * x - 1.98412698e-4F;
            sinc = ((sinc * x + 8.33333333e-3F) * x - 1.66666667e-1F) * x + 1.0F;
            weights[tap] = (tap % 2 == 0 ? sinc : -sinc) / d;
            sum += weights[tap];
        }
        const Value normaliser = 1.0F / sum;
        TEXEL_UNROLL
        for (int tap = 0; tap < Taps; ++tap)
            weights[tap] *= normaliser;
    }
}

/// Maps the pixels of a rotated image to positions in its source, where pixel centres are at +0.5.
struct Rotation {
    double cosine, sine;
    /// The source position of the centre of pixel (0, 0).
    double originX, originY;

    TEXEL_SHARED double sourceX(int x, int y) const { return originX + x * cosine + y * sine; }
    TEXEL_SHARED double sourceY(int x, int y) const { return originY - x * sine + y * cosine; }
    bool operator==(const Rotation&) const = default;
};

/// Keeps `nearest` on the right side of a position that is whole but for rounding.
constexpr double nearestNudge = 1e-9;

} // namespace texel::math
