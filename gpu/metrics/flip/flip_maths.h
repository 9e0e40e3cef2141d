#pragma once

#include "math/metrics.h"

// LDR-FLIP (Andersson et al. 2020), less its filters.
namespace texel::math {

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

} // namespace texel::math
