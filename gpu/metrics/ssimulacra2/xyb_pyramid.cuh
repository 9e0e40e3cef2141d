// Both images in XYB at every scale, from one trip over them.
#pragma once

#include "metrics/ssimulacra2/ssimulacra2.h"
#include "runtime/cuda/kernels/pyramid.cuh"

namespace texel::cuda {

/// One channel at one scale, with A's value beside B's.
struct XybPlane {
    float2* values;
    Size size;
    /// Even, so that two pixels load at once.
    int pitch;

    __device__ __forceinline__ float2* at(int x, int y) const { return values + std::size_t(y) * pitch + x; }
};

struct XybPyramid {
    XybPlane planes[detail::mostSsimulacraScales][3];
    int scales;
};

/// A block takes a square that is one pixel at the coarsest scale, and a thread 2 x 2 of its pixels.
constexpr int pyramidSide = 1 << (detail::mostSsimulacraScales - 1);
constexpr int pyramidThreads = pyramidSide * pyramidSide / 4;

__device__ __forceinline__ Rgba lightOverGrey(const MeasuredSource& image, int x, int y, float background) {
    const Rgba p = fetchMeasured(image, x, y);
    const auto light = [&](float value) {
        return math::decodeSrgb<FastMaths>(
            math::within(value + background * (1 - p.a), 0, math::ssimulacraBrightest));
    };
    return {light(p.r), light(p.g), light(p.b), 1};
}

__device__ __forceinline__ void xybOf(const PixelPair& light, float2 (&channels)[3]) {
    float a[3];
    float b[3];
    math::toXyb<FastMaths>(light.a.r, light.a.g, light.a.b, a);
    math::toXyb<FastMaths>(light.b.r, light.b.g, light.b.b, b);
#pragma unroll
    for (int c = 0; c < 3; ++c)
        channels[c] = {a[c], b[c]};
}

/// Where a side is odd, its last pixels repeat in the next scale.
__global__ void __launch_bounds__(pyramidThreads, 4)
    fillXybPyramid(const __grid_constant__ Pair pair, const __grid_constant__ XybPyramid pyramid,
                   float background) {
    constexpr int half = pyramidSide / 2;
    __shared__ PixelPair finer[half][half];
    const Rect& region = pair.region;
    PixelPair mean{};
    const auto take = [&](const PixelPair& p) { mean = {mean.a + p.a * 0.25F, mean.b + p.b * 0.25F}; };
#pragma unroll 1
    for (int j = 0; j < 2; ++j) {
        const int x = blockIdx.x * pyramidSide + threadIdx.x % half * 2;
        const int y = blockIdx.y * pyramidSide + threadIdx.x / half * 2 + j;
        float2 xyb[2][3];
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const int u = clampedTo(x + i, region.x, region.width);
            const int v = clampedTo(y, region.y, region.height);
            const PixelPair light{lightOverGrey(pair.a, u, v, background),
                                  lightOverGrey(pair.b, u, v, background)};
            take(light);
            xybOf(light, xyb[i]);
        }
#pragma unroll
        for (int c = 0; c < 3; ++c)
            if (x < region.width && y < region.height)
                *reinterpret_cast<float4*>(pyramid.planes[0][c].at(x, y)) = {xyb[0][c].x, xyb[0][c].y,
                                                                             xyb[1][c].x, xyb[1][c].y};
    }
#pragma unroll 1
    for (int scale = 1, shift = detail::mostSsimulacraScales - 2; scale < pyramid.scales; ++scale, --shift) {
        const int column = threadIdx.x & ((1 << shift) - 1);
        const int row = threadIdx.x >> shift;
        const int left = blockIdx.x << shift;
        const int top = blockIdx.y << shift;
        const Size size = pyramid.planes[scale][0].size;
        const bool isMine = row < 1 << shift && left + column < size.width && top + row < size.height;
        if (scale > 1 && isMine) {
            const Size last = pyramid.planes[scale - 1][0].size;
            mean = {};
#pragma unroll
            for (int i = 0; i < 4; ++i)
                take(finer[min(2 * row + i / 2, last.height - 1 - 2 * top)]
                          [min(2 * column + i % 2, last.width - 1 - 2 * left)]);
        }
        __syncthreads();
        if (isMine) {
            finer[row][column] = mean;
            float2 xyb[3];
            xybOf(mean, xyb);
#pragma unroll
            for (int c = 0; c < 3; ++c)
                *pyramid.planes[scale][c].at(left + column, top + row) = xyb[c];
        }
        __syncthreads();
    }
}

inline XybPyramid xybPyramidOf(SurveyJob& job, const std::vector<detail::SsimulacraScale>& scales,
                               float background) {
    XybPyramid pyramid{.scales = int(scales.size())};
    for (int i = 0; i < pyramid.scales; ++i) {
        const Size size = scales[i].size;
        const int pitch = (size.width + 3) / 4 * 4;
        const std::size_t each = std::size_t(pitch) * size.height;
        float2* values = job.scratch<float2>(3 * each);
        for (int c = 0; c < 3; ++c)
            pyramid.planes[i][c] = {values + c * each, size, pitch};
    }
    fillXybPyramid<<<gridFor(scales[0].size, pyramidSide, pyramidSide), pyramidThreads, 0, job.stream>>>(
        job.pair, pyramid, background);
    return pyramid;
}

} // namespace texel::cuda
