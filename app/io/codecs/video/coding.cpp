#include "io/codecs/video/coding.h"

#include "base/messages.h"
#include "io/codecs/input_color.h"
#include "io/image/turn.h"

#include <algorithm>

namespace texelview::io {

namespace {

using texel::Depth;

struct LumaWeights {
    AVColorSpace code;
    const char* name;
    double red;
    double blue;
};

constexpr LumaWeights lumaWeights[]{{AVCOL_SPC_BT709, "BT.709", 0.2126, 0.0722},
                                    {AVCOL_SPC_SMPTE170M, "BT.601", 0.299, 0.114},
                                    {AVCOL_SPC_BT470BG, "BT.601", 0.299, 0.114},
                                    {AVCOL_SPC_BT2020_NCL, "BT.2020", 0.2627, 0.0593},
                                    {AVCOL_SPC_FCC, "FCC", 0.30, 0.11},
                                    {AVCOL_SPC_SMPTE240M, "SMPTE 240M", 0.212, 0.087},
                                    {AVCOL_SPC_YCGCO, "YCgCo"}};

const LumaWeights& weightsOf(AVColorSpace matrix) {
    const auto* found = std::ranges::find(lumaWeights, matrix, &LumaWeights::code);
    if (found == std::end(lumaWeights))
        throw unsupported("video with the colour matrix " + std::to_string(matrix) + " of ITU-T H.273");
    return *found;
}

texel::Matrix3 toRgbBy(AVColorSpace matrix) {
    if (matrix == AVCOL_SPC_YCGCO)
        return {1, -1, 1, 1, 1, 0, 1, -1, -1};
    const auto [code, name, red, blue] = weightsOf(matrix);
    const double green = 1 - red - blue;
    return {1,
            0,
            2 * (1 - red),
            1,
            -2 * blue * (1 - blue) / green,
            -2 * red * (1 - red) / green,
            1,
            2 * (1 - blue),
            0};
}

/// A pixel format, as planes.
struct PlaneLayout {
    explicit PlaneLayout(AVPixelFormat format) : own(*av().av_pix_fmt_desc_get(format)) {
        if (has(AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_BITSTREAM |
                AV_PIX_FMT_FLAG_HWACCEL) ||
            own.comp[0].depth > 16 || std::string_view(own.name).starts_with("xyz"))
            throw unsupported(std::string("video in ") + own.name);
    }

    bool has(std::uint64_t flags) const { return (own.flags & flags) != 0; }
    bool isRgb() const { return has(AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL); }
    bool isGrey() const { return count() < 3; }
    int count() const { return has(AV_PIX_FMT_FLAG_PAL) ? 4 : own.nb_components; }
    int bits() const { return std::max(own.comp[0].depth, 8); }
    Depth depth() const { return bits() > 8 ? Depth::U16 : Depth::U8; }
    texel::Size chromaStep() const { return {1 << own.log2_chroma_w, 1 << own.log2_chroma_h}; }

    const AVPixFmtDescriptor& own;
};

void unpackRow(const AVFrame& frame, const PlaneLayout& layout, int plane, int y,
               std::span<std::uint16_t> samples) {
    if (layout.has(AV_PIX_FMT_FLAG_PAL)) {
        const auto* palette = reinterpret_cast<const std::uint32_t*>(frame.data[1]);
        for (std::size_t x = 0; x < samples.size(); ++x)
            samples[x] = palette[(frame.data[0] + std::ptrdiff_t(y) * frame.linesize[0])[x]] >>
                             std::array{16, 8, 0, 24}[plane] &
                         255;
        return;
    }
    const std::uint8_t* data[4]{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    av().av_read_image_line2(samples.data(), data, frame.linesize, &layout.own, 0, y, plane,
                             int(samples.size()), 0, 2);
    const unsigned white = (1U << layout.own.comp[plane].depth) - 1;
    if (const unsigned wanted = (1U << layout.bits()) - 1; white != wanted)
        for (std::uint16_t& sample : samples)
            sample = std::uint16_t((sample * wanted + white / 2) / white);
}

int orientationOf(const std::int32_t* matrix) {
    if (!matrix)
        return 1;
    const bool transposes = std::abs(double(matrix[1])) > std::abs(double(matrix[0]));
    return Turn{transposes, matrix[transposes ? 3 : 0] < 0, matrix[transposes ? 1 : 4] < 0}.orientation();
}

std::vector<texel::Step> stepsOf(Turn turn) {
    std::vector<texel::Step> steps;
    // A quarter turn is a transposition and a flip.
    if (turn.transposes)
        steps.push_back(texel::makeStep(texel::StepKind::Rotate, {90}));
    if (turn.flipsAcross != turn.transposes)
        steps.push_back(texel::makeStep(texel::StepKind::Flip, {0}));
    if (turn.flipsDown)
        steps.push_back(texel::makeStep(texel::StepKind::Flip, {1}));
    return steps;
}

/// Players show all SDR video as it is encoded, whichever camera curve it names.
ColorDescription colorOf(AVColorPrimaries primaries, AVColorTransferCharacteristic transfer) {
    const bool isOwn =
        transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67 || transfer == AVCOL_TRC_LINEAR;
    return describeCodePoints(primaries, isOwn ? transfer : AVCOL_TRC_UNSPECIFIED);
}

} // namespace

VideoTags::VideoTags(const AVFrame& first, const AVStream& stream)
    : size_{first.width, first.height}, orientation_(orientationOf(displayMatrixOf(stream))) {
    const AVCodecParameters& container = *stream.codecpar;
    const auto either = [](auto own, auto other, auto unspecified) {
        return own != unspecified && own != 0 ? own : other;
    };
    const auto primaries = either(first.color_primaries, container.color_primaries, AVCOL_PRI_UNSPECIFIED);
    color_ = colorOf(primaries, either(first.color_trc, container.color_trc, AVCOL_TRC_UNSPECIFIED));
    range_ = either(first.color_range, container.color_range, AVCOL_RANGE_UNSPECIFIED);
    chroma_ = either(first.chroma_location, container.chroma_location, AVCHROMA_LOC_UNSPECIFIED);
    matrix_ = either(first.colorspace, container.color_space, AVCOL_SPC_UNSPECIFIED);
    isMatrixTagged_ =
        matrix_ != AVCOL_SPC_UNSPECIFIED && matrix_ != AVCOL_SPC_RESERVED && matrix_ != AVCOL_SPC_RGB;
    if (!isMatrixTagged_)
        matrix_ = primaries == AVCOL_PRI_BT2020               ? AVCOL_SPC_BT2020_NCL
                  : size_.width >= 1280 || size_.height > 576 ? AVCOL_SPC_BT709
                                                              : AVCOL_SPC_SMPTE170M;
    const AVRational aspect =
        stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : first.sample_aspect_ratio;
    pixelAspect_ = aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1;
}

bool VideoTags::isFullRange(AVPixelFormat format) const {
    const PlaneLayout layout(format);
    return layout.isRgb() || range_ == AVCOL_RANGE_JPEG ||
           std::string_view(layout.own.name).starts_with("yuvj") ||
           (layout.isGrey() && range_ == AVCOL_RANGE_UNSPECIFIED);
}

QString VideoTags::matrixText(AVPixelFormat format) const {
    return PlaneLayout(format).isRgb()
               ? QString()
               : (isFullRange(format) ? Text::tr("%1 in full range") : Text::tr("%1 in limited range"))
                     .arg(weightsOf(matrix_).name);
}

Header VideoTags::headerFor(AVPixelFormat format) const {
    const PlaneLayout layout(format);
    Header header{.size = texel::checkedSize(size_.width, size_.height),
                  .depth = layout.depth(),
                  .model = layout.isGrey() ? ColorModel::Gray : ColorModel::Rgb,
                  .hasAlpha = layout.count() % 2 == 0,
                  .orientation = orientation_,
                  .color = color_};
    header.metadata.pixelAspect = pixelAspect_;
    if (!isMatrixTagged_ && !layout.isRgb() && !layout.isGrey())
        header.remarks << Text::tr("Its colour is not tagged, and is taken as %1.").arg(matrixText(format));
    return header;
}

texel::VideoCoding VideoTags::codingFor(AVPixelFormat format) const {
    const PlaneLayout layout(format);
    const Header header = headerFor(format);
    const texel::Size step = layout.chromaStep();
    const auto isAt = [this](std::initializer_list<AVChromaLocation> places) {
        return std::ranges::count(places, chroma_) > 0;
    };
    const double across = isAt({AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOP, AVCHROMA_LOC_BOTTOM}) ? 0.5 : 0;
    const double down = isAt({AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_TOP})         ? 0
                        : isAt({AVCHROMA_LOC_BOTTOMLEFT, AVCHROMA_LOC_BOTTOM}) ? 1
                                                                               : 0.5;
    texel::VideoCoding coding{.bits = layout.bits(),
                              .isFullRange = isFullRange(format),
                              .toRgb = layout.isRgb() ? std::nullopt : std::optional(toRgbBy(matrix_)),
                              .chromaStep = step,
                              .chromaOrigin = {across * (step.width - 1), down * (step.height - 1)},
                              .format = InputColor(header, TakenAs::ByFile).format(),
                              .upright = stepsOf(Turn::ofOrientation(orientation_))};
    constexpr int lightSteps = 8192;
    for (int i = 0; i <= lightSteps && color_.hdr != HdrEncoding::None; ++i)
        coding.light.push_back(float(hdrToLinear(color_.hdr, double(i) / lightSteps)));
    if (color_.hdr == HdrEncoding::Hlg)
        coding.displayPeak = hlgDisplayPeak;
    return coding;
}

std::vector<texel::Image> planesOf(const std::shared_ptr<const AVFrame>& frame) {
    const PlaneLayout layout{AVPixelFormat(frame->format)};
    const texel::Format format{.depth = layout.depth(), .hasAlpha = false, .channels = 1};
    std::vector<texel::Image> planes;
    for (int plane = 0; plane < layout.count(); ++plane) {
        const auto [across, down] =
            !layout.isGrey() && (plane == 1 || plane == 2) ? layout.chromaStep() : texel::Size{1, 1};
        const texel::Size size{(frame->width + across - 1) / across, (frame->height + down - 1) / down};
        const AVComponentDescriptor& own = layout.own.comp[plane];
        if (!layout.has(AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BE) && own.step == format.pixelBytes() &&
            own.depth == layout.bits() && own.shift == 0 && frame->linesize[own.plane] > 0) {
            planes.push_back(texel::Image::wrap(frame->data[own.plane], size, format,
                                                frame->linesize[own.plane], texel::MemoryKind::Host,
                                                std::const_pointer_cast<AVFrame>(frame)));
            continue;
        }
        texel::Image& unpacked = planes.emplace_back(size, format);
        std::vector<std::uint16_t> samples(size.width);
        for (int y = 0; y < size.height; ++y) {
            unpackRow(*frame, layout, plane, y, samples);
            if (format.depth == Depth::U8)
                std::ranges::copy(samples, unpacked.row<std::uint8_t>(y));
            else
                std::ranges::copy(samples, unpacked.row<std::uint16_t>(y));
        }
    }
    return planes;
}

} // namespace texelview::io
