#pragma once

#include "math/rgba.h"
#include "texel/depth.h"

#include <cmath>
#include <cstdint>
#include <cstring>

// Any type of sample and any number of channels, for the images that have no kernels of their own.
namespace texel::math {

template <typename To, typename From>
TEXEL_SHARED To sameBits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

TEXEL_SHARED float fromHalf(unsigned bits) {
    const int exponent = int(bits >> 10 & 31);
    const auto fraction = float(bits & 1023);
    const float size = exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                       : exponent > 0 ? ldexpf(fraction + 1024, exponent - 25)
                                      : ldexpf(fraction, -24);
    return (bits & 0x8000) != 0 ? -size : size;
}

/// To the nearest, and to infinity past 65504.
TEXEL_SHARED unsigned toHalf(float value) {
    const unsigned sign = sameBits<unsigned>(value) >> 16 & 0x8000;
    const float size = fabsf(value);
    if (!(size < 65520))
        return sign | (size >= 65520 ? 0x7c00 : 0x7e00);
    const int exponent = size < 0x1p-14F ? -14 : int(sameBits<unsigned>(size) >> 23) - 127;
    return sign | (((exponent + 14) << 10) + int(rintf(ldexpf(size, 10 - exponent))));
}

/// The top half of a float's bits, rounded to the nearest.
TEXEL_SHARED unsigned toBfloat(unsigned bits) {
    const bool isNan = (bits & 0x7fffffff) > 0x7f800000;
    return isNan ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/// `bits` holds the sample in its low bytes.
TEXEL_SHARED float valueOfSample(Depth depth, std::uint64_t bits) {
    switch (depth) {
    case Depth::F16: return fromHalf(unsigned(bits));
    case Depth::F32: return sameBits<float>(unsigned(bits));
    case Depth::F64: return float(sameBits<double>(bits));
    case Depth::I8: return std::int8_t(bits);
    case Depth::I16: return std::int16_t(bits);
    case Depth::I32: return float(std::int32_t(bits));
    case Depth::I64: return float(std::int64_t(bits));
    case Depth::U8:
    case Depth::U16:
    case Depth::U32:
    case Depth::U64: break;
    }
    return float(bits);
}

/// Integers are rounded, and stop at the ends of their range.
TEXEL_SHARED std::uint64_t sampleOfValue(Depth depth, int bytes, float value) {
    if (depth == Depth::F16 || depth == Depth::F32 || depth == Depth::F64)
        return depth == Depth::F16   ? toHalf(value)
               : depth == Depth::F32 ? sameBits<unsigned>(value)
                                     : sameBits<std::uint64_t>(double(value));
    const bool isSigned = depth >= Depth::I8 && depth <= Depth::I64;
    const int bits = 8 * bytes - isSigned;
    const std::uint64_t largest = ~std::uint64_t{0} >> (64 - bits);
    const float whole = rintf(value);
    const float end = ldexpf(1, bits);
    if (whole >= 0)
        return whole >= end ? largest : std::uint64_t(whole);
    return !isSigned || !(whole < 0) ? 0 : whole <= -end ? ~largest : std::uint64_t(std::int64_t(whole));
}

/// NaN and infinity count as 0, so that they stay where they are instead of spreading.
TEXEL_SHARED Rgba finitePart(Rgba p) {
    const auto finite = [](float value) { return fabsf(value) < INFINITY ? value : 0.0F; };
    return {finite(p.r), finite(p.g), finite(p.b), finite(p.a)};
}

/// Two bits for each lane, which tell a finite value, each infinity and NaN apart.
TEXEL_SHARED unsigned nonFiniteKinds(Rgba p) {
    const auto kind = [](float value) {
        return fabsf(value) < INFINITY ? 0U : value > 0 ? 1U : value < 0 ? 2U : 3U;
    };
    return kind(p.r) | kind(p.g) << 2 | kind(p.b) << 4 | kind(p.a) << 6;
}

/// From a pixel's channels to the four lanes that steps work on, and back.
TEXEL_SHARED Rgba lanesOf(const float (&values)[4], int channels, bool isData) {
    if (channels == 1 || (channels == 2 && !isData))
        return {values[0], values[0], values[0], channels == 2 ? values[1] : 1};
    return {values[0], values[1], channels > 2 ? values[2] : 0, channels > 3 ? values[3] : 1};
}

TEXEL_SHARED float channelOfLanes(Rgba p, int channel, int channels, bool isData) {
    return channel == 0 ? p.r : channel == 3 || (channels == 2 && !isData) ? p.a : channel == 1 ? p.g : p.b;
}

} // namespace texel::math
