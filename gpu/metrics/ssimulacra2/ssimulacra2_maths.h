#pragma once

#include "math/metrics.h"
#include <cmath>

#ifdef __FMA__
#include <immintrin.h>
#endif

// SSIMULACRA 2.1 (Sneyers 2023), less its weights.
//
// Its blur is Charalampidis's recursive Gaussian (2016): three oscillators, each driven by the sum of the
// pixel that enters the window and the one that has left it. Nine taps would give the same but for rounding.
// That rounding is part of the published scores, though: without it, a JPEG of quality 95 scores 3 higher. So
// the recursion is kept, in floats, and across it takes four pixels at a stride, as the metric's own program
// does.
namespace texel::math {

/// Output n is driven by inputs n + ssimulacraRadius and n + ssimulacraRadius - ssimulacraDelay.
constexpr int ssimulacraRadius = 4;
constexpr int ssimulacraDelay = 10;

TEXEL_SHARED constexpr double oscillatorGain(int index) {
    return index == 0 ? 0.055295235731 : index == 1 ? -0.058836687014 : 0.0129558191;
}

/// Where an oscillator is, `steps` - 1 pixels after a push of 1.
TEXEL_SHARED constexpr double oscillation(int index, int steps) {
    const double c = index == 0 ? 1.90211303259 : index == 1 ? 1.175570504585 : 0;
    return steps == 1   ? 1
           : steps == 2 ? c
           : steps == 3 ? c * c - 1
           : steps == 4 ? c * (c * c - 2)
                        : c * c * (c * c - 3) + 1;
}

/// a * b + c, rounded once whatever the compiler and the processor would do: the score moves by up to 0.6 if
/// not.
template <typename V>
TEXEL_SHARED V fused(V a, double b, V c) {
    if constexpr (sizeof(V) == sizeof(float)) {
        return fmaf(a, float(b), c);
    } else {
#ifdef __FMA__
        if constexpr (sizeof(V) == 16)
            return _mm_fmadd_ps(a, _mm_set1_ps(float(b)), c);
        else
            return _mm256_fmadd_ps(a, _mm256_set1_ps(float(b)), c);
#else
        for (unsigned lane = 0; lane < sizeof(V) / sizeof(float); ++lane)
            c[lane] = float(double(a[lane]) * float(b) + c[lane]);
        return c;
#endif
    }
}

template <typename V>
struct RecursiveBlur {
    V last[3];
    V before[3];

    TEXEL_SHARED V next(V drive) {
        TEXEL_UNROLL
        for (int k = 0; k < 3; ++k) {
            const V coasting = fused(last[k], oscillation(k, 2), -before[k]);
            before[k] = last[k];
            last[k] = fused(drive, oscillatorGain(k), coasting);
        }
        return last[0] + (last[1] + last[2]);
    }

    TEXEL_SHARED void nextFour(const V* drives, V* out) {
        V values[3][4];
        TEXEL_UNROLL
        for (int k = 0; k < 3; ++k) {
            TEXEL_UNROLL
            for (int j = 0; j < 4; ++j) {
                V value = drives[0] * float(oscillatorGain(k) * oscillation(k, j + 1));
                TEXEL_UNROLL
                for (int i = 1; i <= j; ++i)
                    value = fused(drives[i], oscillatorGain(k) * oscillation(k, j + 1 - i), value);
                value = fused(before[k], -oscillation(k, j + 1), value);
                values[k][j] = fused(last[k], oscillation(k, j + 2), value);
            }
            before[k] = values[k][2];
            last[k] = values[k][3];
        }
        TEXEL_UNROLL
        for (int j = 0; j < 4; ++j)
            out[j] = values[0][j] + (values[1][j] + values[2][j]);
    }
};

/// What is blurred: A, B, their squares and their product.
constexpr int ssimulacraMoments = 5;

template <typename V>
TEXEL_SHARED V ssimulacraMoment(int index, V a, V b) {
    return index == 0 ? a : index == 1 ? b : (index == 3 ? b : a) * (index == 2 ? a : b);
}

/// Linear sRGB to JPEG XL's XYB, moved to about 0 to 1.
template <typename Maths, typename V>
TEXEL_SHARED void toXyb(V r, V g, V b, V (&xyb)[3]) {
    constexpr float bias = 0.0037930733F;
    constexpr float biasRoot = 0.15595420F;
    const V l = Maths::pow(0.30F * r + 0.622F * g + 0.078F * b + bias, V{} + 1 / 3.0F);
    const V m = Maths::pow(0.23F * r + 0.692F * g + 0.078F * b + bias, V{} + 1 / 3.0F);
    const V s = Maths::pow(0.24342269F * r + 0.20476744F * g + 0.55180987F * b + bias, V{} + 1 / 3.0F);
    xyb[0] = 7.0F * (l - m) + 0.42F;
    xyb[1] = 0.5F * (l + m) + (0.01F - biasRoot);
    xyb[2] = s - 0.5F * (l + m) + 0.55F;
}

/// An encoded value. Up to here floats still hold the moments of its cube root.
constexpr float ssimulacraBrightest = 100;

/// For each channel and scale: the sums of three errors (structure, ringing and blur), then of their fourth
/// powers.
constexpr int ssimulacraSums = 6;

/// Ringing where it is positive, and blur where it is negative.
template <typename V>
TEXEL_SHARED V detailGained(V a, V b, V meanOfA, V meanOfB) {
    const V detailOfA = absolute(a - meanOfA);
    return (absolute(b - meanOfB) - detailOfA) / (1.0F + detailOfA);
}

/// Structure, ringing and blur. `means` are the blurred moments at the pixel.
template <typename V>
TEXEL_SHARED void findSsimulacraErrors(V a, V b, const V (&means)[ssimulacraMoments], V (&errors)[3]) {
    const V shift = (means[0] - means[1]) * (means[0] - means[1]);
    const V shared = 2.0F * (means[4] - means[0] * means[1]) + 0.0009F;
    const V all = (means[2] - means[0] * means[0]) + (means[3] - means[1] * means[1]) + 0.0009F;
    const V gained = detailGained(a, b, means[0], means[1]);
    errors[0] = larger((all - shared + shift * shared) / all, V{});
    errors[1] = larger(gained, V{});
    errors[2] = larger(-gained, V{});
}

template <typename V>
TEXEL_SHARED void addSsimulacraErrors(const V (&errors)[3], V (&sums)[ssimulacraSums]) {
    TEXEL_UNROLL
    for (int i = 0; i < 3; ++i) {
        sums[i] += errors[i];
        sums[3 + i] += (errors[i] * errors[i]) * (errors[i] * errors[i]);
    }
}

/// How far below 100 the score of a weighted sum of errors lies.
template <typename Number>
TEXEL_SHARED Number ssimulacraPointsLost(Number loss) {
    loss *= Number(0.9562382616834844);
    loss *= Number(2.326765642916932) +
            loss * (Number(-0.020884521182843837) + loss * Number(6.248496625763138e-5));
    return 10 * std::pow(loss, Number(0.6276336467831387));
}

} // namespace texel::math
