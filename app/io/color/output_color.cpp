#include "io/color/output_color.h"

#include "io/color/icc_profile.h"

#include <algorithm>
#include <cmath>

namespace texelview::io {

using texel::TransferCurve;

QByteArray outputProfile(const texel::Format& format, const QByteArray& kept, bool isGrey, bool tagsSrgb) {
    if (format.isData())
        return {};
    const bool isFloat = texel::traitsOf(format.depth).isFloat;
    const texel::ColorSpace space{isFloat ? TransferCurve::linear() : format.space.curve,
                                  isGrey ? texel::identityMatrix : format.space.toSrgb};
    const auto profile = parseProfile(kept);
    if (profile && profile->model == (isGrey ? ColorModel::Gray : ColorModel::Rgb) && !profile->hasTables &&
        profile->description.hdr == HdrEncoding::None && profile->description.space == space)
        return kept;
    const bool isDefault = space.toSrgb == texel::identityMatrix &&
                           (isFloat || (space.curve == TransferCurve::srgb() && !tagsSrgb));
    return isDefault ? QByteArray() : isGrey ? makeGreyProfile(space.curve) : makeProfile(space);
}

Flattener::Flattener(const texel::Image& image, const QColor& background) : image_(image) {
    const auto& space = image.format().space;
    const texel::ColorSpace srgb;
    background_ = transformed(texel::conversion(srgb, space), {srgb.curve.toLinear(background.redF()),
                                                               srgb.curve.toLinear(background.greenF()),
                                                               srgb.curve.toLinear(background.blueF())});
    for (int c = 0; c < 3; ++c) {
        for (int level = 0; level < 256; ++level)
            linear_[c][level] = float(space.curve.toLinear(level / 255.0, c));
        for (int level = 0; level < 255; ++level)
            thresholds_[c][level] = float(space.curve.toLinear((level + 0.5) / 255, c));
        encodedBackground_[c] =
            std::lround(255 * std::clamp(space.curve.toEncoded(background_[c], c), 0.0, 1.0));
    }
}

void Flattener::encodedRow(int y, std::uint8_t* rgba) const {
    std::copy_n(image_.row<std::uint8_t>(y), image_.rowBytes(), rgba);
    for (int x = 0; x < image_.width(); ++x, rgba += 4) {
        if (rgba[3] == 0) {
            std::ranges::copy(encodedBackground_, rgba);
        } else if (rgba[3] < 255) {
            const float alpha = float(rgba[3]) / 255;
            for (int c = 0; c < 3; ++c) {
                const float light = alpha * linear_[c][rgba[c]] + (1 - alpha) * float(background_[c]);
                int level = 0;
                for (int step = 128; step > 0; step /= 2)
                    level += light >= thresholds_[c][level + step - 1] ? step : 0;
                rgba[c] = level;
            }
        }
    }
}

void Flattener::srgbRow(int y, float* rgb) const {
    const auto& format = image_.format();
    // Even the identity would spread one channel's NaN or infinity to the others.
    const bool convert = format.space.toSrgb != texel::identityMatrix;
    const auto* in = image_.row<float>(y);
    const bool isGrey = format.channels == 1;
    for (int x = 0; x < image_.width(); ++x, in += format.channels, rgb += 3) {
        std::array<double, 3> color{in[0], in[isGrey ? 0 : 1], in[isGrey ? 0 : 2]};
        for (int c = 0; c < 3 && !isGrey && in[3] != 1; ++c)
            color[c] = color[c] * (format.premultiplied ? 1 : in[3]) + (1 - in[3]) * background_[c];
        std::ranges::copy(convert ? transformed(format.space.toSrgb, color) : color, rgb);
    }
}

texel::Image Flattener::whole() const {
    texel::Image flat = image_.clone();
    texel::Format format = flat.format();
    for (int y = 0; y < flat.height(); ++y) {
        auto* pixel = flat.row<float>(y);
        for (int x = 0; x < flat.width(); ++x, pixel += 4) {
            for (int c = 0; c < 3; ++c)
                pixel[c] =
                    pixel[c] * (format.premultiplied ? 1 : pixel[3]) + (1 - pixel[3]) * float(background_[c]);
            pixel[3] = 1;
        }
    }
    format.hasAlpha = format.premultiplied = false;
    format.isGrey &= background_[0] == background_[1] && background_[1] == background_[2];
    return flat.withFormat(format);
}

} // namespace texelview::io
