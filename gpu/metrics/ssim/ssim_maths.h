#pragma once

#include "math/metrics.h"

// SSIM (Wang et al. 2004), less its filter.
namespace texel::math {

constexpr int ssimRadius = 5;
constexpr double ssimSigma = 1.5;
constexpr float ssimC1 = 0.01F * 0.01F;
constexpr float ssimC2 = 0.03F * 0.03F;

/// What SSIM averages over its window. Written in the sum and the difference of the two images it needs
/// four moments instead of five, and in float it does not lose a small variance beside a large mean.
TEXEL_SHARED Rgba ssimMoments(float a, float b) {
    const float sum = a + b - 1;
    const float difference = a - b;
    return {sum, difference, sum * sum, difference * difference};
}

/// 1 - SSIM, from the window's means of ssimMoments().
template <typename V>
TEXEL_SHARED V ssimLoss(V sum, V difference, V sumSquared, V differenceSquared) {
    const V shift = difference * difference;
    const V spread = differenceSquared - shift;
    const V lightScale = (sum + 1.0F) * (sum + 1.0F) + shift + 2 * ssimC1;
    const V contrastScale = sumSquared - sum * sum + spread + 2 * ssimC2;
    return 2.0F * (shift * contrastScale + spread * lightScale - 2.0F * shift * spread) /
           (lightScale * contrastScale);
}

/// The same without the term for brightness.
template <typename V>
TEXEL_SHARED V contrastLoss(V sum, V difference, V sumSquared, V differenceSquared) {
    const V spread = differenceSquared - difference * difference;
    return 2.0F * spread / (sumSquared - sum * sum + spread + 2 * ssimC2);
}

} // namespace texel::math
