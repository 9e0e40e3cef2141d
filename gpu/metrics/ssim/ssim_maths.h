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

/// One channel of two images as their sum, their difference, and how much each pixel counts. Weights of 0
/// lie all around.
struct WeightedPlanes {
    float* values;
    Size size;

    /// It leaves room for the last vector of a row.
    TEXEL_SHARED std::ptrdiff_t pitch() const { return size.width + 2 * ssimRadius + 16; }
    TEXEL_SHARED std::ptrdiff_t planeLength() const { return pitch() * (size.height + 2 * ssimRadius); }
    TEXEL_SHARED std::ptrdiff_t length() const { return 3 * planeLength(); }
    TEXEL_SHARED float* at(int x, int y) const {
        return values + (y + ssimRadius) * pitch() + x + ssimRadius;
    }
    TEXEL_SHARED float weightAt(int x, int y) const { return at(x, y)[2 * planeLength()]; }
    TEXEL_SHARED bool windowFits(int x, int y) const {
        return x >= ssimRadius && y >= ssimRadius && x < size.width - ssimRadius &&
               y < size.height - ssimRadius;
    }

    TEXEL_SHARED void set(int x, int y, float sum, float difference, float weight) const {
        float* place = at(x, y);
        place[0] = weight > 0 ? within(sum, -1e16F, 1e16F) : 0;
        place[planeLength()] = weight > 0 ? within(difference, -1e16F, 1e16F) : 0;
        place[2 * planeLength()] = weight;
    }

    /// From one lane of two pixels, or from their luma if that is negative.
    TEXEL_SHARED void set(int x, int y, Rgba a, Rgba b, int lane, unsigned countedLanes) const {
        const auto of = [lane](Rgba p) { return lane < 0 ? luma(p) : channelOfLanes(p, lane, 4, true); };
        set(x, y, of(a) + of(b), of(a) - of(b),
            (lane < 0 ? countedLanes : countedLanes >> lane & 1) != 0 ? 1 : 0);
    }

    TEXEL_SHARED void setToMeanOf(const WeightedPlanes& finer, int x, int y) const {
        float sums[3]{};
        for (int i = 0; i < 4; ++i) {
            const float* place = finer.at(2 * x + i % 2, 2 * y + i / 2);
            const float weight = place[2 * finer.planeLength()];
            sums[0] += weight * place[0];
            sums[1] += weight * place[finer.planeLength()];
            sums[2] += weight;
        }
        const float share = sums[2] > 0 ? 1 / sums[2] : 0;
        set(x, y, sums[0] * share, sums[1] * share, sums[2] / 4);
    }

    /// 1 - SSIM, or 0 at a pixel that does not count. The moments are taken about the centre, so that a small
    /// variance survives beside a mean of any size.
    template <typename V, typename Load>
    TEXEL_SHARED V lossAt(int x, int y, bool isContrastOnly, Load load) const {
        constexpr float window[]{0.00386592F, 0.0285655F, 0.135335F, 0.411112F,  0.800737F,  1,
                                 0.800737F,   0.411112F,  0.135335F, 0.0285655F, 0.00386592F};
        const std::ptrdiff_t plane = planeLength();
        const V centreSum = load(at(x, y));
        const V centreDifference = load(at(x, y) + plane);
        V total{}, sum{}, difference{}, sumSquared{}, differenceSquared{};
        for (int row = 0; row <= 2 * ssimRadius; ++row) {
            const float* first = at(x - ssimRadius, y - ssimRadius + row);
            TEXEL_UNROLL
            for (int column = 0; column <= 2 * ssimRadius; ++column) {
                const V weight = load(first + 2 * plane + column) * (window[row] * window[column]);
                const V s = load(first + column) - centreSum;
                const V d = load(first + plane + column) - centreDifference;
                total += weight;
                sum += weight * s;
                difference += weight * d;
                sumSquared += weight * s * s;
                differenceSquared += weight * d * d;
            }
        }
        const V share = 1.0F / (total + 1e-20F);
        sum *= share;
        difference *= share;
        const V spread = larger(differenceSquared * share - difference * difference, V{});
        const V contrast =
            2.0F * spread / (larger(sumSquared * share - sum * sum, V{}) + spread + 2 * ssimC2);
        const V shift = (centreDifference + difference) * (centreDifference + difference);
        const V light = isContrastOnly
                            ? V{}
                            : 2.0F * shift / ((centreSum + sum) * (centreSum + sum) + shift + 2 * ssimC1);
        return load(at(x, y) + 2 * plane) > 0.0F ? light + contrast - light * contrast : V{};
    }
};

} // namespace texel::math
