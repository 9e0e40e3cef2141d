#include "video/on_cuda.h"

#include "runtime/cuda/cuda_backend.h"
#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {
namespace {

constexpr int videoColumns = 32;
constexpr int videoRows = 8;
const dim3 videoBlock(videoColumns, videoRows);

/// A thread moves as many samples as fill a word.
template <typename Sample>
__global__ void takePlane(const std::byte* image, std::size_t stride, int step, int shift, Size size,
                          cudaSurfaceObject_t plane) {
    constexpr int count = 4 / sizeof(Sample);
    const int group = blockIdx.x * videoColumns + threadIdx.x;
    const int y = blockIdx.y * videoRows + threadIdx.y;
    if (group * count >= size.width || y >= size.height)
        return;
    const auto* row = reinterpret_cast<const Sample*>(image + stride * y);
    unsigned word = 0;
    for (int i = 0; i < count; ++i)
        word |= unsigned(row[min(group * count + i, size.width - 1) * step] >> shift) << 32 / count * i;
    store(plane, group, y, word);
}

struct VideoTextures {
    cudaTextureObject_t planes[4];

    __device__ float at(int plane, int x, int y) const {
        return float(tex2D<unsigned>(planes[plane], float(x) + 0.5F, float(y) + 0.5F));
    }
};

template <Depth D>
__global__ void convertVideo(const __grid_constant__ VideoTextures video,
                             const __grid_constant__ math::Conversion how, Size size,
                             cudaSurfaceObject_t picture) {
    const int x = blockIdx.x * videoColumns + threadIdx.x;
    const int y = blockIdx.y * videoRows + threadIdx.y;
    if (x >= size.width || y >= size.height)
        return;
    float stored[3]{video.at(0, x, y), 0, 0};
    if (how.hasChroma()) {
        const math::Between across(x, how.stepAcross, how.originAcross, how.chromaWidth);
        const math::Between down(y, how.stepDown, how.originDown, how.chromaHeight);
        for (int plane = 1; plane < 3; ++plane) {
            const auto column = [&](int i) {
                return down.of(video.at(plane, i, down.first), video.at(plane, i, down.second));
            };
            stored[plane] = across.of(column(across.first), column(across.second));
        }
    }
    const auto signal = [&](int channel) { return how.signal(channel, stored[0], stored[1], stored[2]); };
    Rgba p{signal(0), signal(1), signal(2),
           how.hasAlpha() ? __saturatef(video.at(how.planes - 1, x, y) * how.alphaScale) : 1};

    if constexpr (D == Depth::F32) {
        p = {how.lightOf(p.r), how.lightOf(p.g), how.lightOf(p.b), p.a};
        if (how.displayPeak != 0)
            p = math::scaleColor(p, powf(fmaxf(how.luminanceOf(p.r, p.g, p.b), 0), math::hlgExtraGamma) *
                                        how.displayPeak);
        store(picture, x, y, float4{p.r, p.g, p.b, p.a});
    } else {
        const auto level = [](float value) {
            return unsigned(value * (D == Depth::U8 ? 255 : 65535) + 0.5F);
        };
        if constexpr (D == Depth::U8)
            store(picture, x, y, level(p.r) | level(p.g) << 8 | level(p.b) << 16 | level(p.a) << 24);
        else
            store(picture, x, y, uint2{level(p.r) | level(p.g) << 16, level(p.b) | level(p.a) << 16});
    }
}

} // namespace
} // namespace texel::cuda

namespace texel::detail {

// Someone may be watching, so neither of these waits behind steps.

std::vector<PlanePtr> takePlanesOnCuda(Backend& backend, std::span<const Image> images, int bits) {
    using namespace cuda;
    CudaLane& lane = static_cast<CudaBackend&>(backend).view;
    const auto queue = backend.begin({}, Lane::View);
    std::vector<PlanePtr> planes;
    for (const Image& image : images) {
        const Format& format = image.format();
        const int bytes = traitsOf(format.depth).bytes;
        for (int channel = 0; channel < format.channels; ++channel) {
            const auto plane = std::make_shared<DevicePlane>(lane.arrays, image.size(),
                                                             Format{.depth = format.depth, .channels = 1});
            (bytes == 1 ? takePlane<std::uint8_t> : takePlane<std::uint16_t>)<<<
                gridFor(image.size(), videoColumns * 4 / bytes, videoRows), videoBlock, 0, lane.stream>>>(
                image.row(0) + channel * bytes, image.stride(), format.channels, 8 * bytes - bits,
                image.size(), plane->array().surface);
            planes.push_back(plane);
        }
    }
    check(cudaGetLastError());
    queue->finish();
    return planes;
}

PlanePtr convertOnCuda(Backend& backend, std::span<const PlanePtr> planes, math::Conversion conversion,
                       const VideoCoding& coding) {
    using namespace cuda;
    CudaLane& lane = static_cast<CudaBackend&>(backend).view;
    const auto queue = backend.begin({}, Lane::View);
    const Size size = planes[0]->size;
    const auto picture = std::make_shared<DevicePlane>(lane.arrays, size, coding.format);
    VideoTextures textures{};
    for (std::size_t i = 0; i < planes.size(); ++i)
        textures.planes[i] = arrayOf(*planes[i]).texture;
    const DeviceMemory::Block light =
        coding.light.empty() ? nullptr : lane.memory.upload(std::as_bytes(std::span(coding.light)));
    conversion.light = reinterpret_cast<const float*>(light.get());
    launchFor(coding.format.depth, [&](auto depth) {
        convertVideo<depth()><<<gridFor(size, videoColumns, videoRows), videoBlock, 0, lane.stream>>>(
            textures, conversion, size, picture->array().surface);
    });
    queue->finish();
    return picture;
}

} // namespace texel::detail
