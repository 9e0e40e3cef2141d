#pragma once

#include "metrics/flip/flip.h"

namespace texel::detail {

class Surveyor;

/// Evenly spaced, from the one that brings A's brightest pixel to 0.85 on screen to the one that does so for
/// its median.
Exposures exposuresFor(Surveyor& pair);

/// The median is found 12 bits at a time, by counting. Floats that are not negative are in the order of their
/// bits.
struct LuminanceDigit {
    static constexpr int values = 4096;

    math::Rgba weights;
    /// Negative while the first digit is sought.
    int first;

    TEXEL_SHARED float luminanceOf(math::Rgba p) const {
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
