#include "base/build.h"
#include "runtime/host/host_plane.h"
#include "runtime/host/instruction_sets.h"
#include "video/conversion_kernels.h"
#include "video/on_cuda.h"

#include <texel/error.h>
#include <texel/parallel.h>
#include <texel/video.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace texel {

using namespace detail;

namespace {

Interval blackAndWhite(const VideoCoding& coding) {
    const double level = std::ldexp(1, coding.bits - 8);
    return coding.isFullRange ? Interval{0, 256 * level - 1} : Interval{16 * level, 235 * level};
}

math::Conversion conversionOf(const VideoCoding& coding, std::span<const Surface> planes) {
    const Size chroma = planes[planes.size() >= 3].size();
    const double largest = std::ldexp(1, coding.bits) - 1;
    math::Conversion how{.alphaScale = float(1 / largest),
                         .planes = int(planes.size()),
                         .stepAcross = coding.chromaStep.width,
                         .stepDown = coding.chromaStep.height,
                         .originAcross = float(coding.chromaOrigin[0]),
                         .originDown = float(coding.chromaOrigin[1]),
                         .chromaWidth = chroma.width,
                         .chromaHeight = chroma.height,
                         .light = coding.light.empty() ? nullptr : coding.light.data(),
                         .lightSteps = int(coding.light.size()) - 1,
                         .displayPeak = float(coding.displayPeak.value_or(0))};
    std::ranges::copy(luminanceOf(coding.format.space.toSrgb), how.luminance);

    const Interval ends = blackAndWhite(coding);
    const Matrix3 matrix = coding.toRgb.value_or(identityMatrix);
    for (int row = 0; row < 3; ++row) {
        double offset = 0;
        for (int plane = 0; plane < (how.hasChroma() ? 3 : 1); ++plane) {
            const bool isDifference = plane > 0 && coding.toRgb;
            const double span = isDifference && !coding.isFullRange ? ends.span() * 224 / 219 : ends.span();
            const double weight = matrix[3 * row + plane] / span;
            how.rows[row][plane] = float(weight);
            offset -= weight * (isDifference ? (largest + 1) / 2 : ends.low);
        }
        how.rows[row][3] = float(offset);
    }
    return how;
}

PlanePtr convertOnHost(std::span<const PlanePtr> planes, const math::Conversion& how, const Format& format) {
    constexpr int bandRows = 32;
    const Size size = planes[0]->size;
    host::VideoPlanes stored{.width = size.width, .areWide = planes[0]->depth == Depth::U16};
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Image& image = host::hostPlane(*planes[i]).image();
        stored.starts[i] = image.row(0);
        stored.strides[i] = image.stride();
    }
    Image picture(size, format);
    parallelFor((size.height + bandRows - 1) / bandRows, [&](int band, int) {
        std::vector<float> scratch(5 * std::size_t(size.width + 16));
        for (int y = band * bandRows; y < std::min((band + 1) * bandRows, size.height); ++y)
            host::fastest<host::ConversionKernels>().row(how, stored, y, scratch.data(), picture.row(y));
    });
    return std::make_shared<host::HostPlane>(std::move(picture).frozen());
}

} // namespace

VideoFrame::VideoFrame(Engine engine, std::shared_ptr<const VideoCoding> coding,
                       std::span<const Image> planes)
    : engine_(std::move(engine)), coding_(std::move(coding)) {
    const bool areOnDevice = planes[0].memoryKind() == MemoryKind::Device;
    if (engine_.needsTiles(planes[0].size()) || (areOnDevice && !engine_.isCuda()))
        throw DeviceOutOfMemory("a video's frame needs an engine whose arrays hold it");
    Backend& backend = Access::backend(engine_);
    std::vector<PlanePtr> taken;
    if (!areOnDevice) {
        const auto queue = backend.begin({}, Lane::View);
        for (const Image& plane : planes)
            taken.push_back(queue->upload(plane));
        queue->finish();
    } else if constexpr (builtWithCuda) {
        taken = takePlanesOnCuda(backend, planes, coding_->bits);
    }
    const Format numbers{.depth = planes[0].format().depth,
                         .hasAlpha = false,
                         .channels = 1,
                         .meaning = SampleMeaning::Data,
                         .declaredRange = Interval{0, std::ldexp(1, coding_->bits) - 1},
                         .lumaRange = blackAndWhite(*coding_)};
    for (const PlanePtr& plane : taken)
        planes_.push_back(Access::surface(engine_, plane, numbers));
}

std::size_t VideoFrame::bytes() const {
    return std::transform_reduce(
        planes_.begin(), planes_.end(), std::size_t{0}, std::plus{},
        [this](const Surface& plane) { return Access::data(engine_, plane).plane->bytes(); });
}

VideoFrame VideoFrame::copiedTo(const Engine& engine) const {
    std::vector<Image> planes(planes_.size());
    std::ranges::transform(planes_, planes.begin(),
                           [this](const Surface& plane) { return engine_.download(plane); });
    return {engine, coding_, planes};
}

Surface VideoFrame::picture() const {
    std::vector<PlanePtr> planes(planes_.size());
    std::ranges::transform(planes_, planes.begin(),
                           [this](const Surface& plane) { return Access::data(engine_, plane).plane; });
    const math::Conversion how = conversionOf(*coding_, planes_);
    PlanePtr converted;
    if (!engine_.isCuda())
        converted = convertOnHost(planes, how, coding_->format);
    else if constexpr (builtWithCuda)
        converted = convertOnCuda(Access::backend(engine_), planes, how, *coding_);
    const Surface stored = Access::surface(engine_, converted, coding_->format);
    return coding_->upright.empty() ? stored : engine_.run(stored, coding_->upright);
}

Surface VideoFrame::luma() const {
    if (!hasLuma())
        return {};
    return coding_->upright.empty()
               ? planes_[0]
               : withFormat(engine_, engine_.run(planes_[0], coding_->upright), planes_[0].format());
}

} // namespace texel
