#pragma once

#include "math/stored_numbers.h"

// What metrics share. V is a float or a vector of them, and Maths supplies its pow() and sqrt().
namespace texel::math {

template <typename V>
TEXEL_SHARED V absolute(V value) {
    return value < 0.0F ? -value : value;
}

template <typename V>
TEXEL_SHARED V larger(V a, V b) {
    return a > b ? a : b;
}

template <typename V>
TEXEL_SHARED V clipped(V value) {
    return value > 0.0F ? (value < 1.0F ? value : V{} + 1.0F) : V{};
}

/// Continues above 1, and is mirrored below 0.
template <typename Maths, typename V>
TEXEL_SHARED V encodeSrgb(V linear) {
    const V light = absolute(linear);
    const V encoded =
        light < 0.0031308F ? light * 12.92F : 1.055F * Maths::pow(light, V{} + 1 / 2.4F) - 0.055F;
    return linear < 0.0F ? -encoded : encoded;
}

template <typename Maths, typename V>
TEXEL_SHARED V decodeSrgb(V unit) {
    return unit < 0.04045F ? unit * (1 / 12.92F) : Maths::pow((unit + 0.055F) * (1 / 1.055F), V{} + 2.4F);
}

/// Of the four channels, the difference that is furthest from 0.
TEXEL_SHARED float worstChannel(Rgba d) {
    const float first = fabsf(d.r) >= fabsf(d.g) ? d.r : d.g;
    const float second = fabsf(d.b) >= fabsf(d.a) ? d.b : d.a;
    return fabsf(first) >= fabsf(second) ? first : second;
}

/// The error of a stored difference that is too small for a float.
constexpr float leastError = 0x1p-126F;

/// B - A of wide data, kept small enough that its square is a float.
TEXEL_SHARED Rgba wideDifference(const NumberRule& ruleA, const Samples& a, const NumberRule& ruleB,
                                 const Samples& b) {
    const auto lane = [&](int index) {
        return float(fmin(fmax(laneDifference(ruleA, a, ruleB, b, index), -1e16), 1e16));
    };
    return {lane(0), lane(1), lane(2), lane(3)};
}

/// Rec. 601's studio swing, of encoded values.
TEXEL_SHARED float luma(Rgba p) {
    return (16 + 65.481F * p.r + 128.553F * p.g + 24.966F * p.b) * (1 / 255.0F);
}

TEXEL_SHARED Rgba saturated(Rgba p) {
    return {saturate(p.r), saturate(p.g), saturate(p.b), saturate(p.a)};
}

/// Linear sRGB to XYZ, each divided by that of white.
template <typename V>
TEXEL_SHARED void relativeXyz(V r, V g, V b, V (&xyz)[3]) {
    xyz[0] = 0.43389506F * r + 0.37623195F * g + 0.18987299F * b;
    xyz[1] = 0.21263683F * r + 0.71518298F * g + 0.07218019F * b;
    xyz[2] = 0.01775243F * r + 0.10946797F * g + 0.87277960F * b;
}

/// Linear sRGB to CIELAB, under D65.
template <typename Maths, typename V>
TEXEL_SHARED void toLab(V r, V g, V b, V (&lab)[3]) {
    V f[3];
    relativeXyz(r, g, b, f);
    TEXEL_UNROLL
    for (V& value : f)
        value =
            value > 216 / 24389.0F ? Maths::pow(value, V{} + 1 / 3.0F) : value * (841 / 108.0F) + 4 / 29.0F;
    lab[0] = 116.0F * f[1] - 16.0F;
    lab[1] = 500.0F * (f[0] - f[1]);
    lab[2] = 200.0F * (f[1] - f[2]);
}

} // namespace texel::math
