#pragma once

#include "io/color/color_description.h"
#include "io/support/samples.h"

#include <algorithm>
#include <cmath>

namespace texelview::io {

/// In place. Integers hold a* and b* in two's complement, from -128 to 128.
template <typename Sample>
void labToSrgb(Sample* pixel, int count) {
    static const auto fromXyz = texel::inverse(srgbToProfileXyz());
    const auto curve = texel::TransferCurve::srgb();
    const auto expand = [](double f) { return f > 6.0 / 29 ? f * f * f : (f - 4.0 / 29) * 108 / 841; };
    for (; count > 0; --count, pixel += 4) {
        std::array<double, 3> lab{double(pixel[0]), double(pixel[1]), double(pixel[2])};
        if constexpr (std::is_integral_v<Sample>) {
            using Signed = std::make_signed_t<Sample>;
            constexpr double unit = sizeof(Sample) == 1 ? 1 : 256;
            lab = {100.0 * pixel[0] / opaque<Sample>, Signed(pixel[1]) / unit, Signed(pixel[2]) / unit};
        }
        const double y = (lab[0] + 16) / 116;
        const auto rgb = transformed(
            fromXyz, {0.9642 * expand(y + lab[1] / 500), expand(y), 0.8249 * expand(y - lab[2] / 200)});
        for (int c = 0; c < 3; ++c)
            pixel[c] = Sample(std::is_integral_v<Sample>
                                  ? std::round(std::clamp(curve.toEncoded(rgb[c]), 0.0, 1.0) * opaque<Sample>)
                                  : rgb[c]);
    }
}

} // namespace texelview::io
