#pragma once

#include "metrics/flip/flip.h"
#include "metrics/flip/flip_maths.h"
#include "metrics/surveyor.h"

namespace texel::detail {

/// Data is taken as light with its range as 0 to 1.
inline Reading readingOfLight(const Surveyor& pair) {
    return pair.holdsData() ? Reading::Fractions : Reading::Light;
}

/// Evenly spaced, from the one that brings A's brightest pixel to 0.85 on screen to the one that does so for
/// its median.
Exposures exposuresFor(Surveyor& pair, float ground);

/// The median is found 12 bits at a time, by counting. Floats that are not negative are in the order of their
/// bits.
struct LuminanceDigit {
    static constexpr int values = 4096;

    math::Rgba weights;
    /// Negative while the first digit is sought.
    int first;
    /// What lies behind transparency.
    float ground;

    TEXEL_SHARED float luminanceOf(math::Rgba p) const {
        p = math::overGround(p, ground);
        const float luminance = p.r * weights.r + p.g * weights.g + p.b * weights.b;
        return luminance > 0 ? luminance : 0;
    }

    /// -1 where the first digit is another.
    TEXEL_SHARED int of(float luminance) const {
        const int bits = math::sameBits<int>(luminance);
        return first < 0 ? bits >> 19 : bits >> 19 == first ? bits >> 7 & (values - 1) : -1;
    }
};

/// The count of each digit, and the largest luminance.
Totals countDigitsOnCuda(cuda::SurveyJob& job, const LuminanceDigit& digit);

} // namespace texel::detail
