#pragma once

#include "math/rgba.h"

// SSIM (Wang et al. 2004) and LDR-FLIP (Andersson et al. 2020), less their filters. V is a float or a
// vector of them, and Maths supplies its pow() and sqrt().
namespace texel::math {

constexpr int ssimRadius = 5;
/// findDifferences() reports one pixel for each block of this size.
constexpr int differenceBlock = 64;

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
    constexpr float c1 = 0.01F * 0.01F;
    constexpr float c2 = 0.03F * 0.03F;
    const V shift = difference * difference;
    const V spread = differenceSquared - shift;
    const V lightScale = (sum + 1.0F) * (sum + 1.0F) + shift + 2 * c1;
    const V contrastScale = sumSquared - sum * sum + spread + 2 * c2;
    return 2.0F * (shift * contrastScale + spread * lightScale - 2.0F * shift * spread) /
           (lightScale * contrastScale);
}

/// Linear sRGB to XYZ, each divided by that of white.
template <typename V>
TEXEL_SHARED void relativeXyz(V r, V g, V b, V (&xyz)[3]) {
    xyz[0] = 0.43389506F * r + 0.37623195F * g + 0.18987299F * b;
    xyz[1] = 0.21263683F * r + 0.71518298F * g + 0.07218019F * b;
    xyz[2] = 0.01775243F * r + 0.10946797F * g + 0.87277960F * b;
}

/// What FLIP filters: luminance, red-green, and blue-yellow twice, as its filter is two Gaussians.
TEXEL_SHARED Rgba flipOpponents(Rgba linear) {
    float xyz[3];
    relativeXyz(linear.r, linear.g, linear.b, xyz);
    return {xyz[1], xyz[0] - xyz[1], xyz[1] - xyz[2], xyz[1] - xyz[2]};
}

/// CIELAB with its chroma scaled by lightness, for the Hunt effect.
template <typename Maths, typename V>
TEXEL_SHARED void huntLab(V r, V g, V b, V (&lab)[3]) {
    V f[3];
    relativeXyz(r, g, b, f);
    TEXEL_UNROLL
    for (V& value : f)
        value =
            value > 216 / 24389.0F ? Maths::pow(value, V{} + 1 / 3.0F) : value * (841 / 108.0F) + 4 / 29.0F;
    lab[0] = 116.0F * f[1] - 16.0F;
    lab[1] = 5.0F * lab[0] * (f[0] - f[1]);
    lab[2] = 2.0F * lab[0] * (f[1] - f[2]);
}

/// `colors` are each image's filtered flipOpponents(); `features` its edge across and down, then its
/// point across and down.
template <typename Maths, typename V>
TEXEL_SHARED V flipError(const V (&colors)[2][4], const V (&features)[2][4]) {
    V lab[2][3];
    V edges[2];
    V points[2];
    TEXEL_UNROLL
    for (int i = 0; i < 2; ++i) {
        const V y = colors[i][0];
        const V x = y + colors[i][1];
        const V z = y - colors[i][2] - colors[i][3];
        huntLab<Maths>(clipped(3.08034199F * x - 1.53739897F * y - 0.54294302F * z),
                       clipped(-0.92117815F * x + 1.87593000F * y + 0.04524815F * z),
                       clipped(0.05288138F * x - 0.20401121F * y + 1.15112983F * z), lab[i]);
        edges[i] = Maths::sqrt(features[i][0] * features[i][0] + features[i][1] * features[i][1]);
        points[i] = Maths::sqrt(features[i][2] * features[i][2] + features[i][3] * features[i][3]);
    }
    const V da = lab[0][1] - lab[1][1];
    const V db = lab[0][2] - lab[1][2];
    const V distance = absolute(lab[0][0] - lab[1][0]) + Maths::sqrt(da * da + db * db);
    // As a share of the largest there is, between green and blue. The first 40% take 95% of the scale.
    const V share = Maths::pow(distance, V{} + 0.7F) * (1 / 41.2760963F);
    const V color = share < 0.4F ? share * (0.95F / 0.4F) : 0.95F + (share - 0.4F) * (0.05F / 0.6F);
    const V feature =
        Maths::sqrt(larger(absolute(edges[0] - edges[1]), absolute(points[0] - points[1])) * 0.70710678F);
    return distance > 0.0F ? Maths::pow(color, 1.0F - feature) : V{};
}

/// Of the four channels, the difference that is furthest from 0.
TEXEL_SHARED float worstChannel(Rgba d) {
    const float first = d.r * d.r >= d.g * d.g ? d.r : d.g;
    const float second = d.b * d.b >= d.a * d.a ? d.b : d.a;
    return first * first >= second * second ? first : second;
}

/// From an error to its colour in a map.
struct MapColors {
    float gain;
    bool isSigned;
    unsigned colors[256];

    TEXEL_SHARED unsigned operator()(float error) const {
        const float unit = isSigned ? 0.5F + error * gain / 2 : absolute(error) * gain;
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
        return colors[int(saturate(unit) * 255 + 0.5F)];
    }
};

} // namespace texel::math
