#include "io/codecs/input_color.h"

#include "io/support/parallel.h"
#include "io/support/recast.h"
#include "io/support/samples.h"

#include <algorithm>
#include <atomic>

namespace texelview::io {
namespace {

using texel::Depth;
using texel::TransferCurve;

/// As the 1000-nit reference display of ITU-R BT.2100 shows it.
void hlgSceneToDisplay(float* rgba, int count, const texel::Matrix3& toSrgb) {
    for (; count > 0; --count, rgba += 4) {
        const auto [r, g, b] = transformed(toSrgb, {rgba[0], rgba[1], rgba[2]});
        const double luminance = std::max(0.2126 * r + 0.7152 * g + 0.0722 * b, 0.0);
        const auto gain = float(std::pow(luminance, 0.2) * hlgDisplayPeak);
        for (int c = 0; c < 3; ++c)
            rgba[c] *= gain;
    }
}

template <typename Sample>
void divideByAlpha(Sample* rgba, int count) {
    if constexpr (std::is_floating_point_v<Sample>) {
        for (; count > 0; --count, rgba += 4)
            for (int c = 0; c < 3; ++c)
                rgba[c] = rgba[3] > 0 ? rgba[c] / rgba[3] : 0;
    } else {
        constexpr std::uint32_t white = opaque<Sample>;
        for (; count > 0; --count, rgba += 4)
            if (const std::uint32_t alpha = rgba[3]; alpha != white)
                for (int c = 0; c < 3; ++c)
                    rgba[c] = alpha ? Sample(std::min((rgba[c] * white + alpha / 2) / alpha, white)) : 0;
    }
}

/// Whether dividing would clip.
template <typename Sample>
bool exceedsAlpha(const Sample* rgba, int count) {
    for (; std::is_integral_v<Sample> && count > 0; --count, rgba += 4)
        if (std::max({rgba[0], rgba[1], rgba[2]}) > rgba[3])
            return true;
    return false;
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

/// Integers whose encoded colour is multiplied by alpha, as premultiplied light.
texel::Image asLight(const texel::Image& stored, texel::Format format) {
    texel::Image light = recast(stored, Depth::F32, 1 / texel::traitsOf(stored.format().depth).white).image;
    for (int y = 0; y < light.height(); ++y) {
        auto* pixel = light.row<float>(y);
        for (int x = 0; x < light.width(); ++x, pixel += 4) {
            const double alpha = pixel[3] > 0 ? pixel[3] : 1;
            for (int c = 0; c < 3; ++c)
                pixel[c] = float(format.space.curve.toLinear(pixel[c] / alpha, c) * alpha);
        }
    }
    format.depth = Depth::F32;
    format.premultiplied = true;
    format.storedWhite = 0;
    return light.withFormat(format);
}

/// From video's black and white to those of the type. Alpha always spans all of it.
void widenRange(texel::Image& rgba) {
    withSampleType(rgba.format().depth, [&]<typename Sample>(Sample) {
        constexpr double white = opaque<Sample>, level = (white + 1) / 256;
        for (int y = 0; y < rgba.height(); ++y) {
            auto* row = rgba.row<Sample>(y);
            for (int i = 0; i < 4 * rgba.width(); ++i)
                if (i % 4 != 3)
                    row[i] = Sample(std::lround(std::clamp((row[i] / level - 16) / 219, 0.0, 1.0) * white));
        }
    });
}

bool fits(ColorModel profile, ColorModel pixels) {
    return profile == pixels || (profile == ColorModel::Rgb && pixels == ColorModel::Gray);
}

} // namespace

InputColor::InputColor(const Header& header, TakenAs takenAs) : header_(header), depth_(header.depth) {
    format_ = {.depth = header.depth,
               .hasAlpha = header.hasAlpha,
               .channels = header.channels.value_or(4),
               .layer = header.layers.size() > 1 ? header.layer.toStdString() : "",
               .channelNames = header.channelNames,
               .isGrey = header.model == ColorModel::Gray && !header.channels,
               .storedWhite = header.storedWhite,
               .noData = header.noData};
    if (header.isData && takenAs == TakenAs::Picture) {
        describeNumbersAsPicture();
        return;
    }
    const bool isGreyWithGaps = header.model == ColorModel::Gray && header.noData && !header.hasAlpha;
    const bool isLikelyData = header.holdsNumbers || isGreyWithGaps || isPlainGrey();
    if (header.isData || takenAs == TakenAs::Data || (takenAs == TakenAs::ByFile && isLikelyData)) {
        describeAsData();
        format_.mayBePicture =
            takenAs == TakenAs::ByFile && !header.isData && !header.holdsNumbers && !header.noData;
        return;
    }
    const bool isFloat = texel::traitsOf(header.depth).isFloat;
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
    format_.space = stored_.space;
    format_.premultiplied = header.hasAlpha && header.premultiplied && isLinear && !tableModel_;
    if (isHdr || tableModel_ || divides() || (isFloat && !isLinear) || header.model == ColorModel::Cmyk) {
        depth_ = isFloat ? Depth::F32 : header.depth == Depth::U8 ? Depth::U8 : Depth::U16;
        format_.depth = isHdr ? Depth::F32 : depth_;
        format_.channels = 4;
        format_.isGrey = header.model == ColorModel::Gray && !tableModel_;
        format_.storedWhite = 0;
        format_.noData.reset();
    }
    // Should linear floats be saved as integers, they need a curve that spends its levels well.
    if (isLinear)
        format_.space.curve = TransferCurve::srgb();
}

/// Of more than 8 bits, and with no word about its colour.
bool InputColor::isPlainGrey() const {
    return header_.model == ColorModel::Gray && !header_.hasAlpha && bytesPerSample(header_.depth) > 1 &&
           header_.iccProfile.isEmpty() && !header_.color && !header_.metadata.declaresColor &&
           !header_.isConverted;
}

void InputColor::describeNumbersAsPicture() {
    format_ = format_.asPicture();
    const texel::Interval range = header_.declaredRange.value_or(texel::Interval{});
    if (range.low == 0 && range.high > 0 && header_.depth <= Depth::U16)
        format_.storedWhite = std::uint32_t(range.high);
}

void InputColor::describeAsData() {
    const bool isCmyk = header_.model == ColorModel::Cmyk;
    if (header_.isIndexed && !header_.isData)
        std::tie(format_.isGrey, format_.hasAlpha) = std::pair(true, false);
    if (!header_.isData) {
        picked_ = isCmyk ? std::vector{0, 1, 2, 3} : format_.ownChannels();
        std::array<std::string, 4> names;
        std::ranges::transform(picked_, names.begin(),
                               [&](int c) { return isCmyk ? std::string(1, "CMYK"[c]) : format_.nameOf(c); });
        format_.channelNames = names;
        format_.channels = int(picked_.size());
    }
    format_.meaning = texel::SampleMeaning::Data;
    format_.hasAlpha = format_.isGrey = false;
    format_.storedWhite = 0;
    format_.declaredRange =
        header_.storedWhite != 0 ? texel::Interval{0, double(header_.storedWhite)} : header_.declaredRange;
    format_.shownRange = header_.shownRange;
    format_.isInverted = header_.isInverted;
    format_.holdsLabels =
        header_.holdsLabels || header_.isIndexed || format_.declaredRange == texel::Interval{0, 1};
}

bool InputColor::linearizes() const {
    return format_.storesLight() && stored_.space.curve != TransferCurve::linear();
}

bool InputColor::isConverted() const {
    return !format_.isData() &&
           (header_.isConverted || header_.isNarrowRange || header_.model == ColorModel::Cmyk ||
            tableModel_ || divides() || linearizes());
}

QByteArray InputColor::keptProfile() const {
    return usesProfile_ && !tableModel_ && !linearizes() ? header_.iccProfile : QByteArray();
}

const PixelTransform& InputColor::tables() const {
    const std::lock_guard lock(tablesMutex_);
    if (tableModel_ && !tables_)
        tables_ = transformToSrgb(header_.iccProfile, *tableModel_, depth_);
    return tables_;
}

texel::Image InputColor::convert(DecodeTarget& canvas) const {
    texel::Image& image = canvas.image;
    if (format_.isData()) {
        const texel::Image own = picked_.empty() || format_.channels == image.format().channels
                                     ? image.withFormat(format_)
                                     : withChannels(image, picked_, format_);
        return header_.storedWhite == 0
                   ? own
                   : recast(own, depth_, header_.storedWhite / texel::traitsOf(depth_).white).image;
    }
    if (header_.isData && format_.storedWhite != 0)
        image = recast(image, depth_, texel::traitsOf(depth_).white / format_.storedWhite).image;
    if (header_.isNarrowRange)
        widenRange(image);
    const bool divide = divides();
    const bool isCmyk = header_.model == ColorModel::Cmyk;
    const bool toLinear = linearizes();
    if (!divide && !isCmyk && !toLinear && !tableModel_)
        return image.withFormat(format_);
    if (depth_ != header_.depth) {
        image =
            recast(image, depth_, texel::traitsOf(depth_).white / texel::traitsOf(header_.depth).white).image;
        canvas.remarks
            << Text::tr("Its samples were rounded to %1 to convert their colour.").arg(nameOf(depth_));
    }
    image = asRgba(image);
    if (divide && !isCmyk && !toLinear && !tableModel_ && hasBareLight(image))
        return asLight(image, format_);
    texel::Image result =
        format_.depth == depth_ ? image.withFormat(format_) : texel::Image(image.size(), format_);

    const PixelTransform& applyTables = tables();
    const int width = image.width();
    const Bands bands(image);
    std::atomic<bool> isClipped = false;
    withSampleType(depth_, [&]<typename Sample>(Sample) {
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
                if (divide && !isCmyk && exceedsAlpha(row, width))
                    isClipped = true;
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
    if (isClipped)
        canvas.remarks << Text::tr("Premultiplied colour that exceeds its alpha was clipped.");
    return result;
}

} // namespace texelview::io
