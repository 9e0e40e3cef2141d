#pragma once

#include "math/rgba.h"

#include <cstdint>

#ifdef __AVX2__
#include <immintrin.h>
#endif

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

/// Stops the compiler from loading a value again for each of its uses.
TEXEL_SHARED Floats inRegister(Floats value) {
#ifdef __AVX2__
    asm("" : "+x"(value));
#endif
    return value;
}

/// From two vectors of pixels to the first pixel of each and the second of each.
TEXEL_SHARED void pairUp([[maybe_unused]] Floats (&pair)[2]) {
#ifdef __AVX2__
    const Floats firsts = __builtin_shufflevector(pair[0], pair[1], 0, 1, 2, 3, 8, 9, 10, 11);
    pair[1] = __builtin_shufflevector(pair[0], pair[1], 4, 5, 6, 7, 12, 13, 14, 15);
    pair[0] = firsts;
#endif
}

/// Replaces the first three lanes from memory. Broadcasts and blends keep off the busy shuffle unit.
TEXEL_SHARED Floats4 withLanes(Floats4 base, const float* first, const float* second, const float* third) {
#ifdef __AVX2__
    base = _mm_blend_ps(base, _mm_broadcast_ss(first), 1);
    base = _mm_blend_ps(base, _mm_broadcast_ss(second), 2);
    return _mm_blend_ps(base, _mm_broadcast_ss(third), 4);
#else
    return Floats4{*first, *second, *third, base[3]};
#endif
}

TEXEL_SHARED Floats repeated(Floats4 pixel) {
#ifdef __AVX2__
    return __builtin_shufflevector(pixel, pixel, 0, 1, 2, 3, 0, 1, 2, 3);
#else
    return pixel;
#endif
}

/// Swaps rows and columns of the 4 x 4 floats at each pixel's place.
TEXEL_SHARED void transposePixels(Floats (&rows)[4]) {
#ifdef __AVX2__
    const auto low = [](Floats a, Floats b) {
        return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    };
    const auto high = [](Floats a, Floats b) {
        return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    };
#else
    const auto low = [](Floats a, Floats b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
    const auto high = [](Floats a, Floats b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
#endif
    const Floats mixed[4]{low(rows[0], rows[2]), low(rows[1], rows[3]), high(rows[0], rows[2]),
                          high(rows[1], rows[3])};
    rows[0] = low(mixed[0], mixed[1]);
    rows[1] = high(mixed[0], mixed[1]);
    rows[2] = low(mixed[2], mixed[3]);
    rows[3] = high(mixed[2], mixed[3]);
}

/// `lanes` pixels as one vector for each channel.
TEXEL_SHARED void loadChannels(const math::Rgba* pixels, Floats (&channels)[4]) {
    TEXEL_UNROLL
    for (int i = 0; i < 4; ++i) {
#ifdef __AVX2__
        channels[i] = __builtin_shufflevector(load<Floats4>(pixels + i), load<Floats4>(pixels + i + 4), 0, 1,
                                              2, 3, 4, 5, 6, 7);
#else
        channels[i] = load<Floats4>(pixels + i);
#endif
    }
    transposePixels(channels);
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
    return _mm256_min_ps(_mm256_max_ps(value, lows), highs);
#else
    const Floats raised = value > lows ? value : lows;
    return raised < highs ? raised : highs;
#endif
}

} // namespace texel::host
