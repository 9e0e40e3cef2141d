#pragma once

#include "plan/pass.h"
#include <cmath>

namespace texel::detail {

/// False without cuFFT.
bool spectrumOnCuda(const WholeImage& whole, cuda::FilterJob& job);

TEXEL_SHARED float decibelsOf(double real, double imaginary, double pixels) {
    const double power = (real * real + imaginary * imaginary) / (pixels * pixels);
    return float(10 * log10(power > 1e-12 ? power : 1e-12));
}

} // namespace texel::detail
