#include "metrics/ssim/ssim.h"
#include "metrics/ssim/ssim_maths.h"
#include "runtime/cuda/kernels/convolution.cuh"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

constexpr int radius = math::ssimRadius;
constexpr int blockColumns = 128;
constexpr int blockRows = 16;
constexpr int rowsRead = blockRows + 2 * radius;
/// Outputs side by side that a thread makes, so that one round of the block covers the tile.
constexpr int run = (blockColumns - 2 * radius) / (blockColumns / blockRows);
constexpr int tileWidth = run * (blockColumns / blockRows);

__device__ __forceinline__ float channelOf(Rgba p, int channel) {
    return __saturatef(channel == 0 ? p.r : channel == 1 ? p.g : channel == 2 ? p.b : p.a);
}

/// Out of line, as it is unrolled for every row.
__device__ __noinline__ float2 fetchChannel(const Pair& pair, int x, int y, int channel) {
    return {channelOf(fetchMeasured(pair.a, x, y), channel), channelOf(fetchMeasured(pair.b, x, y), channel)};
}

__device__ __forceinline__ float channel8(unsigned texel, int channel) {
    const unsigned level = __byte_perm(texel, 255, channel == 3 ? 0x5554 : 0x5550 + channel);
    return __fmul_rn(float(level * (texel >> 24)), 1.0F / (255 * 255));
}

/// Built like the Gaussian's kernel, with one channel's four moments in place of a pixel.
template <bool Plain8>
__global__ void __launch_bounds__(blockColumns, 3)
    ssimLoss(const __grid_constant__ Pair pair, int channels,
             const __grid_constant__ HalfKernel<radius> window, double* total) {
    __shared__ Rgba filtered[blockRows][blockColumns + 1];
    const Rect& region = pair.region;
    const int left = blockIdx.x * tileWidth;
    const int top = blockIdx.y * blockRows;
    const int x = clampedTo(left - radius + threadIdx.x, region.x, region.width);
    const auto yOf = [&](int row) { return clampedTo(top - radius + row, region.y, region.height); };
    const int row = threadIdx.x % blockRows;
    const int start = threadIdx.x / blockRows * run;

    uint2 texels[rowsRead];
    if constexpr (Plain8) {
#pragma unroll
        for (int i = 0; i < rowsRead; ++i)
            texels[i] = {tex2D<unsigned>(pair.a.source.texture, float(x) + 0.5F, float(yOf(i)) + 0.5F),
                         tex2D<unsigned>(pair.b.source.texture, float(x) + 0.5F, float(yOf(i)) + 0.5F)};
    }
    float losses[run]{};
#pragma unroll 1
    for (int channel = 0; channel < channels; ++channel) {
        Rgba down[blockRows];
#pragma unroll
        for (int i = 0; i < rowsRead; ++i) {
            const float2 values = Plain8
                                      ? float2{channel8(texels[i].x, channel), channel8(texels[i].y, channel)}
                                      : fetchChannel(pair, x, yOf(i), channel);
            convolve(math::ssimMoments(values.x, values.y), i, window, down);
            if (i >= 2 * radius)
                filtered[i - 2 * radius][threadIdx.x] = down[i - 2 * radius];
        }
        __syncthreads();
        Rgba means[run];
#pragma unroll
        for (int i = 0; i < run + 2 * radius; ++i) {
            convolve(filtered[row][start + i], i, window, means);
            if (const int done = i - 2 * radius; done >= 0)
                losses[done] += math::ssimLoss(means[done].r, means[done].g, means[done].b, means[done].a);
        }
        __syncthreads();
    }

    const int y = top + row;
    const float share = 1.0F / float(channels);
    float sum = 0;
#pragma unroll
    for (int i = 0; i < run; ++i) {
        const int column = left + start + i;
        if (column >= radius && column < region.width - radius && y >= radius && y < region.height - radius)
            sum += losses[i] * share;
        if (pair.map && column < region.width && y < region.height)
            store(pair.map, column, y, losses[i] * share);
    }
    addToTotal(total, sum);
}

} // namespace
} // namespace texel::cuda

double texel::detail::ssimLossOnCuda(cuda::SurveyJob& job, int lanes, const LaneFilter& window) {
    using namespace cuda;
    HalfKernel<radius> half{};
    for (int i = 0; i <= radius; ++i)
        half.weights[i] = window.across[radius + i].r;
    double* sum = job.zeroed<double>(1);
    const auto kernel = isPlain8(job.pair) ? ssimLoss<true> : ssimLoss<false>;
    kernel<<<gridFor(job.pair.region.size(), tileWidth, blockRows), blockColumns, 0, job.stream>>>(
        job.pair, lanes, half, sum);
    return job.read(sum, 1)[0];
}
