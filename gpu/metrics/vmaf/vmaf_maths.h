#pragma once

#include "math/metrics.h"

#include <cstddef>

namespace texel::math {

// VMAF's features, for luma in levels of 8 bits: visual information fidelity (Sheikh and Bovik, 2006) at four
// scales, detail loss (Li, Zhang, Ma and Ngan, 2011), and motion. Edges and weights are those that the model
// was trained with.

constexpr int vmafScales = 4;

/// Gaussians in 65536ths, whose sigma is a fifth of their width.
template <int Radius>
TEXEL_SHARED constexpr float vmafTap(int offset) {
    constexpr float taps[4][9]{{7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489},
                               {14692, 12590, 7925, 3663, 1244},
                               {26386, 16004, 3571},
                               {43728, 10904}};
    return taps[Radius == 8   ? 0
                : Radius == 4 ? 1
                : Radius == 2 ? 2
                              : 3][offset < 0 ? -offset : offset] /
           65536;
}

constexpr int motionRadius = 2;

/// To the nearest of so many steps in a level, with halves upwards. libvmaf computes in fixed point, and in
/// smooth pictures its rounding moves a score by up to 0.7.
template <int Steps, typename Value>
TEXEL_SHARED Value inSteps(Value value) {
    constexpr float losesFraction = 12582912.0F / Steps;
    return (value + 0.002F / Steps + losesFraction) - losesFraction;
}

/// Of the means and the smaller scales, after each direction's blur.
constexpr int blurSteps = 256;

/// Without repeating the edge.
TEXEL_SHARED int mirrored(int index, int length) {
    index = index < 0 ? -index : index;
    index = index < length ? index : 2 * length - 2 - index;
    return index < 0 ? 0 : index;
}

/// Detail loss repeats the far edge only.
TEXEL_SHARED int mirroredForDetail(int index, int length) {
    index = index < 0 ? -index : index;
    index = index < length ? index : 2 * length - 1 - index;
    return index < 0 ? 0 : index;
}

/// Of a positive number, within 10^-6, in a form that compilers vectorise.
TEXEL_SHARED float quickLog2(float value) {
#ifdef __CUDA_ARCH__
    return __log2f(value);
#else
    const int bits = __builtin_bit_cast(int, value);
    const int exponent = (bits - 0x3f3504f3) >> 23;
    const auto rest = __builtin_bit_cast(float, bits - exponent * (1 << 23));
    const float s = (rest - 1) / (rest + 1);
    return float(exponent) + s * (2.88539129F + s * s * (0.961470632F + s * s * 0.598973886F));
#endif
}

/// The local means of A, B, A², B² and AB.
constexpr int vmafMoments = 5;

struct Information {
    /// In bits: what B keeps, and what A has.
    float kept;
    float whole;
};

TEXEL_SHARED Information informationOf(float a, float b, float aa, float bb, float ab, float gainLimit) {
    constexpr float eyeNoise = 2;
    const float varianceA = aa - a * a;
    const float varianceB = larger(bb - b * b, 0.0F);
    const float covariance = varianceB > 0 ? larger(ab - a * b, 0.0F) : 0;
    const float gain = covariance / larger(varianceA, eyeNoise);
    const float noise = larger(varianceB - gain * covariance, 0.0F) + eyeNoise;
    const float allowed = gain < gainLimit ? gain : gainLimit;
    const float signal = larger(varianceA, eyeNoise);
    const float kept = quickLog2(1 + allowed * allowed * signal / noise);
    const float whole = quickLog2(1 + signal / eyeNoise);
    // Where A is flat, only what B adds counts against it.
    const bool isFlat = varianceA < eyeNoise;
    return {isFlat ? 1 - varianceB * (eyeNoise * eyeNoise / (255 * 255)) : kept, isFlat ? 1 : whole};
}

/// One step of Daubechies' second wavelet. The first scale rounds to `Steps` in a level.
template <int Steps>
struct Wavelet {
    float low;
    float high;

    TEXEL_SHARED Wavelet(float s0, float s1, float s2, float s3) {
        constexpr float c0 = 15826 / 32768.0F, c1 = 27411 / 32768.0F, c2 = 7345 / 32768.0F,
                        c3 = -4240 / 32768.0F;
        // By differences, so that what is flat has no detail at all.
        high = c3 * (s0 - s2) - c2 * (s1 - s2) - c0 * (s3 - s2);
        low = c0 * s0 + c1 * s1 + c2 * s2 + c3 * s3;
        if constexpr (Steps > 0) {
            low = inSteps<Steps>(low);
            high = inSteps<Steps>(high);
        }
    }
};

template <bool IsFirstScale>
using WaveletDown = Wavelet<IsFirstScale ? 128 : 0>;
template <bool IsFirstScale>
using WaveletAcross = Wavelet<IsFirstScale ? 64 : 0>;
/// Taken from every sample of the first scale.
constexpr float middleGrey = 128;

/// The horizontal, vertical and diagonal bands at one place.
struct Detail {
    float h;
    float v;
    float d;
};

struct DetailRule {
    /// The eye's sensitivity to the straight bands and to the diagonal one.
    float straight;
    float diagonal;
    float gainLimit;

    TEXEL_SHARED Detail seen(float h, float v, float d) const {
        return {absolute(h) * straight, absolute(v) * straight, absolute(d) * diagonal};
    }

    /// The part of B's coefficient that restores A's.
    TEXEL_SHARED float restored(float a, float b, bool onlyContrastDiffers) const {
        const float limit = absolute(a) * (onlyContrastDiffers ? gainLimit : 1);
        const float size = absolute(b) < limit ? absolute(b) : limit;
        return a * b > 0 ? size : 0;
    }

    /// What the eye sees of B's restored detail; and how much all that B has added hides around it.
    TEXEL_SHARED Detail split(const Detail& a, const Detail& b, float& masking) const {
        constexpr float squaredCosineOfOneDegree = 0.999695414F;
        const float dot = a.h * b.h + a.v * b.v;
        const bool isAligned = (dot >= 0) & (dot * dot >= squaredCosineOfOneDegree * (a.h * a.h + a.v * a.v) *
                                                              (b.h * b.h + b.v * b.v));
        const Detail kept =
            seen(restored(a.h, b.h, isAligned), restored(a.v, b.v, isAligned), restored(a.d, b.d, isAligned));
        const Detail all = seen(b.h, b.v, b.d);
        masking = ((all.h - kept.h) + (all.v - kept.v) + (all.d - kept.d)) * (1 / 30.0F);
        return kept;
    }
};

TEXEL_SHARED float cubeAbove(float value, float threshold) {
    const float excess = larger(value - threshold, 0.0F);
    return excess * excess * excess;
}

} // namespace texel::math
