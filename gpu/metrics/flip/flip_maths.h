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

/// What is compared of an image at a pixel.
template <typename V>
struct FlipLook {
    V lab[3];
    V edge;
    V point;
};

/// `color` is the filtered flipOpponents(); `features` the edge across and down, then the point across and
/// down.
template <typename Maths, typename V>
TEXEL_SHARED FlipLook<V> flipLook(const V (&color)[4], const V (&features)[4]) {
    const V y = color[0];
    const V x = y + color[1];
    const V z = y - color[2] - color[3];
    FlipLook<V> look;
    huntLab<Maths>(clipped(3.08034199F * x - 1.53739897F * y - 0.54294302F * z),
                   clipped(-0.92117815F * x + 1.87593000F * y + 0.04524815F * z),
                   clipped(0.05288138F * x - 0.20401121F * y + 1.15112983F * z), look.lab);
    look.edge = Maths::sqrt(features[0] * features[0] + features[1] * features[1]);
    look.point = Maths::sqrt(features[2] * features[2] + features[3] * features[3]);
    return look;
}

template <typename Maths, typename V>
TEXEL_SHARED V flipError(const FlipLook<V>& a, const FlipLook<V>& b) {
    const V da = a.lab[1] - b.lab[1];
    const V db = a.lab[2] - b.lab[2];
    const V distance = absolute(a.lab[0] - b.lab[0]) + Maths::sqrt(da * da + db * db);
    // As a share of the largest there is, between green and blue. The first 40% take 95% of the scale.
    const V share = Maths::pow(distance, V{} + 0.7F) * (1 / 41.2760963F);
    const V color = share < 0.4F ? share * (0.95F / 0.4F) : 0.95F + (share - 0.4F) * (0.05F / 0.6F);
    const V feature =
        Maths::sqrt(larger(absolute(a.edge - b.edge), absolute(a.point - b.point)) * 0.70710678F);
    return distance > 0.0F ? Maths::pow(color, 1.0F - feature) : V{};
}

template <typename Maths, typename V>
TEXEL_SHARED V flipError(const V (&colors)[2][4], const V (&features)[2][4]) {
    return flipError<Maths>(flipLook<Maths>(colors[0], features[0]), flipLook<Maths>(colors[1], features[1]));
}

} // namespace texel::math
