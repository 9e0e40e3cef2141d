#include "io/color/conversion.h"

#include "io/support/parallel.h"
#include "io/support/samples.h"

#include <algorithm>
#include <cmath>

namespace texelview::io {
namespace {

using texel::Depth;
using texel::TransferCurve;

constexpr double diffuseWhiteNits = 203;

/// PQ gives the display's light; HLG gives the scene's, from 0 to 1.
double hdrToLinear(HdrEncoding encoding, double signal) {
    signal = std::max(signal, 0.0);
    if (encoding == HdrEncoding::Hlg)
        return signal <= 0.5 ? signal * signal / 3
                             : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    const double power = std::pow(std::min(signal, 1.0), 32.0 / 2523);
    const double ratio = std::max(power - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * power);
    return std::pow(ratio, 8192.0 / 1305) * 10000 / diffuseWhiteNits;
}

/// As the 1000-nit reference display of ITU-R BT.2100 shows it.
void hlgSceneToDisplay(float* rgba, int count, const texel::Matrix3& toSrgb) {
    for (; count > 0; --count, rgba += 4) {
        const auto [r, g, b] = transformed(toSrgb, {rgba[0], rgba[1], rgba[2]});
        const double luminance = std::max(0.2126 * r + 0.7152 * g + 0.0722 * b, 0.0);
        const auto gain = float(std::pow(luminance, 0.2) * 1000 / diffuseWhiteNits);
        for (int c = 0; c < 3; ++c)
            rgba[c] *= gain;
    }
}

template <typename Sample>
void divideByAlpha(Sample* rgba, int count) {
    if constexpr (std::is_floating_point_v<Sample>) {
        unpremultiply(rgba, count);
    } else {
        constexpr std::uint32_t white = opaque<Sample>;
        for (; count > 0; --count, rgba += 4)
            if (const std::uint32_t alpha = rgba[3]; alpha != white)
                for (int c = 0; c < 3; ++c)
                    rgba[c] = alpha ? Sample(std::min((rgba[c] * white + alpha / 2) / alpha, white)) : 0;
    }
}

template <typename Sample>
void divideInksByAlpha(Sample* inks, const Sample* alpha, int count) {
    constexpr double full = opaque<Sample>;
    for (; count > 0; --count, inks += 4, ++alpha)
        for (int c = 0; c < 4; ++c)
            inks[c] = *alpha > 0 ? Sample(std::min(std::round(inks[c] * full / *alpha), full)) : 0;
}

template <typename Sample>
void inksToRgb(Sample* pixel, int count) {
    constexpr double white = opaque<Sample>, half = std::is_integral_v<Sample> ? 0.5 : 0;
    for (; count > 0; --count, pixel += 4)
        for (int c = 0; c < 3; ++c)
            pixel[c] = Sample((white - pixel[c]) * (white - pixel[3]) / white + half);
}

template <typename Sample>
void linearize(const ColorDescription& stored, const std::vector<float>& hdrTable, const Sample* in,
               int count, float* out) {
    for (int i = 0; i < count * 4; ++i) {
        if (i % 4 == 3)
            out[i] = float(in[i]) / opaque<Sample>;
        else if constexpr (std::is_integral_v<Sample>)
            out[i] = hdrTable[in[i]];
        else
            out[i] = float(stored.hdr == HdrEncoding::None ? stored.space.curve.toLinear(in[i], i % 4)
                                                           : hdrToLinear(stored.hdr, in[i]));
    }
    if (stored.hdr == HdrEncoding::Hlg)
        hlgSceneToDisplay(out, count, stored.space.toSrgb);
}

bool fits(ColorModel profile, ColorModel pixels) {
    return profile == pixels || (profile == ColorModel::Rgb && pixels == ColorModel::Gray);
}

} // namespace

InputColor::InputColor(const Header& header) : header_(header) {
    const bool isFloat = header.depth == Depth::F32;
    if (isFloat)
        stored_.space.curve = TransferCurve::linear();
    if (const auto profile = parseProfile(header.iccProfile); profile && fits(profile->model, header.model)) {
        usesProfile_ = true;
        stored_.name = profile->description.name;
        if (profile->hasTables)
            tableModel_ = profile->model;
        else
            stored_ = profile->description;
    } else if (header.color) {
        stored_ = *header.color;
    }
    const bool isHdr = stored_.hdr != HdrEncoding::None;
    const bool isLinear = isFloat && !isHdr && stored_.space.curve == TransferCurve::linear();
    format_ = {isHdr ? Depth::F32 : header.depth, stored_.space, header.hasAlpha,
               header.hasAlpha && header.premultiplied && isLinear && !tableModel_};
    format_.channels = header.isOneFloat && isLinear && !tableModel_ ? 1 : 4;
    // Should linear floats be saved as integers, they need a curve that spends its levels well.
    if (isLinear)
        format_.space.curve = TransferCurve::srgb();
}

QByteArray InputColor::keptProfile() const {
    const bool linearized = format_.depth == Depth::F32 && stored_.space.curve != TransferCurve::linear();
    return usesProfile_ && !tableModel_ && !linearized ? header_.iccProfile : QByteArray();
}

texel::Image InputColor::convert(DecodeTarget& canvas) const {
    texel::Image& image = canvas.image;
    const bool divide = header_.hasAlpha && header_.premultiplied && !format_.premultiplied;
    const bool isCmyk = header_.model == ColorModel::Cmyk;
    const bool toLinear = format_.depth == Depth::F32 && stored_.space.curve != TransferCurve::linear();
    texel::Image result =
        format_.depth == header_.depth ? image.withFormat(format_) : texel::Image(image.size(), format_);
    if (!divide && !isCmyk && !toLinear && !tableModel_)
        return result;

    const auto applyTables =
        tableModel_ ? transformToSrgb(header_.iccProfile, *tableModel_, header_.depth) : nullptr;
    const int width = image.width();
    const Bands bands(image);
    withSampleType(header_.depth, [&]<typename Sample>(Sample) {
        std::vector<float> hdrTable(toLinear && std::is_integral_v<Sample> ? std::size_t(opaque<Sample>) + 1
                                                                           : 0);
        for (std::size_t i = 0; i < hdrTable.size(); ++i)
            hdrTable[i] = float(hdrToLinear(stored_.hdr, double(i) / opaque<Sample>));
        const auto* alpha = reinterpret_cast<const Sample*>(canvas.cmykAlpha.data());
        parallelFor(bands.count(), [&](int band, int) {
            if (canvas.stopRequested())
                throw texel::Cancelled();
            for (int y = bands.top(band); y < bands.bottom(band); ++y) {
                auto* row = image.row<Sample>(y);
                if (divide && isCmyk)
                    divideInksByAlpha(row, alpha + std::size_t(y) * width, width);
                else if (divide)
                    divideByAlpha(row, width);
                if (applyTables)
                    applyTables(row, width);
                else if (isCmyk)
                    inksToRgb(row, width);
                for (int x = 0; isCmyk && x < width; ++x)
                    row[x * 4 + 3] = header_.hasAlpha ? alpha[std::size_t(y) * width + x] : opaque<Sample>;
                if (toLinear)
                    linearize(stored_, hdrTable, row, width, result.row<float>(y));
            }
        });
    });
    return result;
}

QByteArray outputProfile(const texel::Format& format, const QByteArray& kept) {
    const bool isFloat = format.depth == Depth::F32;
    const texel::ColorSpace space{isFloat ? TransferCurve::linear() : format.space.curve,
                                  format.space.toSrgb};
    const auto profile = parseProfile(kept);
    if (profile && profile->model == ColorModel::Rgb && !profile->hasTables &&
        profile->description.hdr == HdrEncoding::None && profile->description.space == space)
        return kept;
    const bool isDefault =
        space.toSrgb == texel::identityMatrix && (isFloat || space.curve == TransferCurve::srgb());
    return isDefault ? QByteArray() : makeProfile(space);
}

void premultiply(float* rgba, int count) {
    for (; count > 0; --count, rgba += 4)
        for (int c = 0; c < 3; ++c)
            rgba[c] *= rgba[3];
}

void unpremultiply(float* rgba, int count) {
    for (; count > 0; --count, rgba += 4)
        for (int c = 0; c < 3; ++c)
            rgba[c] = rgba[3] > 0 ? rgba[c] / rgba[3] : 0;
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

} // namespace texelview::io
