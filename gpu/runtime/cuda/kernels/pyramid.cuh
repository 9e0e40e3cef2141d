#pragma once

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

struct PixelPair {
    Rgba a;
    Rgba b;
};

/// A coarser scale of two images: a plane for each channel, with A's value beside B's. Like the finest scale
/// that a metric defines, it has size() and pixels().
struct Level {
    float2* values;
    Size extent;
    int channels;

    __host__ __device__ Size size() const { return extent; }
    __device__ __forceinline__ float2& at(int x, int y, int channel) const {
        return values[(std::size_t(channel) * extent.height + y) * extent.width + x];
    }

    __device__ __forceinline__ PixelPair pixels(int x, int y) const {
        const float2 r = at(x, y, 0);
        const float2 g = at(x, y, 1);
        const float2 b = at(x, y, 2);
        const float2 a = channels > 3 ? at(x, y, 3) : float2{};
        return {{r.x, g.x, b.x, a.x}, {r.y, g.y, b.y, a.y}};
    }
};

template <typename Source>
__global__ void __launch_bounds__(256) halve(const __grid_constant__ Source source, Level half) {
    const int x = blockIdx.x * 32 + threadIdx.x % 32;
    const int y = blockIdx.y * 8 + threadIdx.x / 32;
    if (x >= half.extent.width || y >= half.extent.height)
        return;
    Rgba a{};
    Rgba b{};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const PixelPair p = source.pixels(min(2 * x + i % 2, source.size().width - 1),
                                          min(2 * y + i / 2, source.size().height - 1));
        a = a + p.a * 0.25F;
        b = b + p.b * 0.25F;
    }
    half.at(x, y, 0) = {a.r, b.r};
    half.at(x, y, 1) = {a.g, b.g};
    half.at(x, y, 2) = {a.b, b.b};
    if (half.channels > 3)
        half.at(x, y, 3) = {a.a, b.a};
}

/// The means of 2 x 2 pixels. Where `size` is rounded up, the last row and column repeat.
template <typename Source>
Level halved(SurveyJob& job, const Source& source, Size size, int channels) {
    const Level half{job.scratch<float2>(size.pixels() * channels), size, channels};
    halve<<<gridFor(size, 32, 8), 256, 0, job.stream>>>(source, half);
    return half;
}

} // namespace texel::cuda
