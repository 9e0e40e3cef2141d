#pragma once

#include "math/metrics.h"

// CIEDE2000, as Sharma, Wu and Dalal (2005) state it.
namespace texel::math {

template <typename Maths, typename V>
TEXEL_SHARED V lengthOf(V x, V y) {
    return Maths::sqrt(x * x + y * y);
}

/// How far a chroma is from grey, from 0 to 1.
template <typename Maths, typename V>
TEXEL_SHARED V chromaWeight(V chroma) {
    const V c = (chroma < 1000.0F ? chroma : V{} + 1000.0F) * (1 / 25.0F);
    const V power = c * c * c * c * c * c * c;
    return Maths::sqrt(power / (power + 1.0F));
}

/// Hues are unit vectors instead of angles, which needs no trigonometry.
template <typename Maths, typename V>
TEXEL_SHARED V ciede2000(const V (&first)[3], const V (&second)[3]) {
    const V stretch = 1.5F - 0.5F * chromaWeight<Maths>(0.5F * (lengthOf<Maths>(first[1], first[2]) +
                                                                lengthOf<Maths>(second[1], second[2])));
    const V c1 = lengthOf<Maths>(first[1] * stretch, first[2]);
    const V c2 = lengthOf<Maths>(second[1] * stretch, second[2]);
    const V x1 = first[1] * stretch / (c1 + 1e-15F);
    const V y1 = first[2] / (c1 + 1e-15F);
    const V x2 = second[1] * stretch / (c2 + 1e-15F);
    const V y2 = second[2] / (c2 + 1e-15F);

    // Opposite hues go the way on which their angles from 0 to 360 degrees do not wrap.
    const V cross = x1 * y2 - y1 * x2;
    const V turn = absolute(cross) > 1e-7F || x1 * x2 + y1 * y2 > 0.0F ? cross : y1 != 0.0F ? y1 : x1;
    const V way = turn < 0.0F ? V{} - 1.0F : V{} + 1.0F;
    // The sum and the turned difference both point to the mean hue, and are never both short.
    const V towardsX = x1 + x2 - way * (y1 - y2);
    const V towardsY = y1 + y2 + way * (x1 - x2);
    const V norm = 1.0F / (lengthOf<Maths>(towardsX, towardsY) + 1e-15F);
    const V cos1 = towardsX * norm;
    const V sin1 = towardsY * norm;
    const V cos2 = cos1 * cos1 - sin1 * sin1;
    const V sin2 = 2.0F * sin1 * cos1;
    const V t =
        1.0F - 0.17F * (0.8660254F * cos1 + 0.5F * sin1) + 0.24F * cos2 +
        0.32F * (0.9945219F * (cos2 * cos1 - sin2 * sin1) - 0.1045285F * (sin2 * cos1 + cos2 * sin1)) -
        0.2F * (0.4539905F * (cos2 * cos2 - sin2 * sin2) + 0.8910065F * 2.0F * sin2 * cos2);

    // The square of the angle from 275 degrees, as a series in 1 - cos; it only matters while that is small.
    const V s = 1.0F - (0.0871557F * cos1 - 0.9961947F * sin1);
    const V angleSquared = s * (2.0F + s * (1 / 3.0F + s * (4 / 45.0F + s * (1 / 35.0F + s * 0.0128F))));
    const V twist = 1.0471976F * Maths::pow(V{} + 2.7182818F, angleSquared * -5.2524902F);
    const V q = twist * twist;
    const V sine = twist * (1.0F - q * (1 / 6.0F - q * (1 / 120.0F - q * (1 / 5040.0F))));

    const V chroma = 0.5F * (c1 + c2);
    const V fromMiddle = 0.5F * (first[0] + second[0]) - 50.0F;
    const V lightness = (second[0] - first[0]) / (1.0F + 0.015F * fromMiddle * fromMiddle /
                                                             Maths::sqrt(20.0F + fromMiddle * fromMiddle));
    const V saturation = (c2 - c1) / (1.0F + 0.045F * chroma);
    const V hue =
        way * Maths::sqrt(c1 * c2) * lengthOf<Maths>(x1 - x2, y1 - y2) / (1.0F + 0.015F * chroma * t);
    return Maths::sqrt(lightness * lightness + saturation * saturation + hue * hue -
                       2.0F * sine * chromaWeight<Maths>(chroma) * saturation * hue);
}

/// Of two pixels of encoded sRGB, which may lie outside its range.
template <typename Maths, typename V>
TEXEL_SHARED V deltaE(const V (&a)[4], const V (&b)[4]) {
    V lab[2][3];
    TEXEL_UNROLL
    for (int side = 0; side < 2; ++side) {
        V light[3];
        TEXEL_UNROLL
        for (int c = 0; c < 3; ++c) {
            const V encoded = side == 0 ? a[c] : b[c];
            const V size = decodeSrgb<Maths>(absolute(encoded) < 1e9F ? absolute(encoded) : V{} + 1e9F);
            light[c] = encoded < 0.0F ? -size : size;
        }
        toLab<Maths>(light[0], light[1], light[2], lab[side]);
    }
    // Fused operations would leave a trace of a difference between equal pixels.
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2] ? ciede2000<Maths>(lab[0], lab[1]) : V{};
}

} // namespace texel::math
