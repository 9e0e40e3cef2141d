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

template <typename V>
TEXEL_SHARED V within(V value, float low, float high) {
    return value > low ? (value < high ? value : V{} + high) : V{} + low;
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

/// That of a value which only A lacks. It outranks any number, but not one that only B lacks.
constexpr float errorOfExtraValue = 3e38F;

/// The numbers of data that stand for 0 and 1.
struct Normalising {
    double low;
    double scale;

    /// Small enough that squares are floats.
    TEXEL_SHARED static float bounded(double value) {
        return float(isFinite(value) ? (value < -1e15 ? -1e15 : value > 1e15 ? 1e15 : value) : value);
    }
    TEXEL_SHARED float operator()(double number) const { return bounded((number - low) * scale); }
};

/// How two pixels of data differ, with the range as 0 to 1.
struct NumberErrors {
    float squared = 0;
    /// B - A of the channel that differs most, among those that both have.
    float worst = 0;
    /// The same, unless a value is missing on one side: what a map shows.
    float shown = 0;
    /// From the middle of the range.
    float farthest = 0;
    int counted = 0;
};

TEXEL_SHARED NumberErrors compareNumbers(const NumberRule& ruleA, const Samples& a, const NumberRule& ruleB,
                                         const Samples& b, Normalising unit) {
    NumberErrors errors;
    float gap = 0;
    TEXEL_UNROLL
    for (int c = 0; c < 4; ++c) {
        if (c >= ruleA.channels)
            break;
        const double first = ruleA(a.bits[c]);
        const double second = ruleB(b.bits[c]);
        const Missing inA = ruleA.missing(first);
        const Missing inB = ruleB.missing(second);
        if (inA != Missing::No || inB != Missing::No) {
            if (inA != inB && first != second)
                gap = larger(gap, inB == Missing::No ? errorOfExtraValue : INFINITY);
            continue;
        }
        // Two 64-bit integers may share a double.
        const double difference =
            fabs(first) < 0x1p53 ? second - first : laneDifference(ruleA, a, ruleB, b, c);
        float error = within(Normalising::bounded(difference * unit.scale), -1e15F, 1e15F);
        // Processors here take the smallest floats for 0.
        const bool differs = difference != 0 || (ruleA.depth == ruleB.depth && a.bits[c] != b.bits[c] &&
                                                 ((a.bits[c] | b.bits[c]) & sizeBits(ruleA.depth)) != 0);
        error = differs && fabsf(error) < leastError ? leastError : error;
        errors.squared += error * error;
        errors.worst = fabsf(error) > fabsf(errors.worst) ? error : errors.worst;
        errors.farthest =
            larger(errors.farthest, larger(fabsf(unit(first) - 0.5F), fabsf(unit(second) - 0.5F)));
        ++errors.counted;
    }
    errors.shown = gap > 0 ? gap : errors.worst;
    return errors;
}

/// Rec. 601's studio swing, of encoded values.
TEXEL_SHARED float luma(Rgba p) {
    return (16 + 65.481F * p.r + 128.553F * p.g + 24.966F * p.b) * (1 / 255.0F);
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
