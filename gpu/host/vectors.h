#pragma once

#include "math/rgba.h"

#include <cstdint>

// The compiler's own vector types, which become SSE, AVX or NEON as the build of a file allows.
namespace texel::host {

using Floats4 = float __attribute__((vector_size(16)));
using Ints4 = std::int32_t __attribute__((vector_size(16)));
#ifdef __AVX2__
/// As wide as the instruction set: two pixels or one.
using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));
#else
using Floats = Floats4;
using Ints = Ints4;
#endif
constexpr int lanes = sizeof(Floats) / sizeof(float);
constexpr int pixelsPerVector = lanes / 4;

template <typename Vector>
TEXEL_SHARED Vector load(const void* from) {
    Vector value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <typename Vector>
TEXEL_SHARED void store(void* to, Vector value) {
    __builtin_memcpy(to, &value, sizeof value);
}

/// Each pixel's alpha in all four of its lanes.
TEXEL_SHARED Floats alphas(Floats pixels) {
#ifdef __AVX2__
    return __builtin_shufflevector(pixels, pixels, 3, 3, 3, 3, 7, 7, 7, 7);
#else
    return __builtin_shufflevector(pixels, pixels, 3, 3, 3, 3);
#endif
}

template <typename Vector>
TEXEL_SHARED Vector withAlphas(Vector colors, Vector alpha) {
#ifdef __AVX2__
    return __builtin_shufflevector(colors, alpha, 0, 1, 2, 11, 4, 5, 6, 15);
#else
    return __builtin_shufflevector(colors, alpha, 0, 1, 2, 7);
#endif
}

TEXEL_SHARED Floats4 pixelOf(Floats pixels, [[maybe_unused]] int index) {
#ifdef __AVX2__
    return index == 0 ? __builtin_shufflevector(pixels, pixels, 0, 1, 2, 3)
                      : __builtin_shufflevector(pixels, pixels, 4, 5, 6, 7);
#else
    return pixels;
#endif
}

/// One value for each pixel, in all four of its lanes.
TEXEL_SHARED Floats perPixel(const float* values, [[maybe_unused]] int stride) {
#ifdef __AVX2__
    return __builtin_shufflevector(values[0] - Floats{}, values[stride] - Floats{}, 0, 1, 2, 3, 12, 13, 14,
                                   15);
#else
    return values[0] - Floats{};
#endif
}

/// NaN gives `low`.
TEXEL_SHARED Floats clamp(Floats value, float low, float high) {
    const Floats lows = low - Floats{};
    const Floats highs = high - Floats{};
#ifdef __AVX2__
    return __builtin_ia32_minps256(__builtin_ia32_maxps256(value, lows), highs);
#else
    const Floats raised = value > lows ? value : lows;
    return raised < highs ? raised : highs;
#endif
}

} // namespace texel::host
