#pragma once

#include "math/metrics.h"

// LDR-FLIP (Andersson et al. 2020), less its filters.
namespace texel::math {

/// ACES as Narkowicz fitted it, which is how HDR-FLIP looks at exposed light. As in its authors' tool,
/// light far below 0 comes out bright, and so is seen.
template <typename V>
TEXEL_SHARED V flipToneMap(V light) {
    const V x = 0.6F * within(light, -1e9F, 1e9F);
    return clipped(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F));
}

/// A pixel that is multiplied by its alpha, over a grey.
TEXEL_SHARED Rgba overGround(Rgba p, float ground) {
    const float behind = ground * (1 - p.a);
    return {p.r + behind, p.g + behind, p.b + behind, 1};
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
    toLab<Maths>(r, g, b, lab);
    lab[1] *= 0.01F * lab[0];
    lab[2] *= 0.01F * lab[0];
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
