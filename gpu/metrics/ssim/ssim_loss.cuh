#pragma once

#include "metrics/ssim/ssim.h"
#include "runtime/cuda/kernels/convolution.cuh"
#include "runtime/cuda/kernels/metrics.cuh"

// SSIM in floats. A source has size(), then fetch() for what it reads once for all channels, and channel().
namespace texel::cuda::ssim {

constexpr int radius = math::ssimRadius;
constexpr int blockColumns = 128;
/// One of sixteen threads idles on the way across, as a row more would not fit.
constexpr int blockRows = 15;
constexpr int threadsPerRun = 16;
constexpr int rowsRead = blockRows + 2 * radius;
/// Outputs side by side that a thread makes, so that one round of the block covers the tile.
constexpr int run = (blockColumns - 2 * radius) / (blockColumns / threadsPerRun);
constexpr int tileWidth = run * (blockColumns / threadsPerRun);

enum class Term { Whole, WholeAndMap, Contrast };

/// Built like the Gaussian's kernel, with one channel's four moments in place of a pixel. Each frame has
/// four totals, one for each channel.
template <typename Source, Term T>
__global__ void __launch_bounds__(blockColumns, 3)
    ssimLoss(const __grid_constant__ Source source, int channels,
             const __grid_constant__ HalfKernel<radius> window, double* totals, cudaSurfaceObject_t map) {
    __shared__ Rgba filtered[blockRows][blockColumns + 1];
    __shared__ float ofWarps[4][blockColumns / 32];
    static_assert(sizeof filtered + sizeof ofWarps <= mostSharedBytes);
    const Size size = source.size();
    const int left = blockIdx.x * tileWidth;
    const int top = blockIdx.y * blockRows;
    const int x = clampedTo(left - radius + threadIdx.x, 0, size.width);
    const auto yOf = [&](int row) { return clampedTo(top - radius + row, 0, size.height); };
    const int row = min(int(threadIdx.x) % threadsPerRun, blockRows - 1);
    const int start = threadIdx.x / threadsPerRun * run;
    const int y = threadIdx.x % threadsPerRun < blockRows ? top + row : size.height;
    // Of this thread's outputs, those whose windows fit.
    const int firstCounted = radius - left - start;
    const int endCounted = y >= radius && y < size.height - radius ? size.width - radius - left - start : 0;

    uint2 texels[rowsRead];
#pragma unroll
    for (int i = 0; i < rowsRead; ++i)
        texels[i] = source.fetch(x, yOf(i));

    float losses[run]{};
#pragma unroll 1
    for (int channel = 0; channel < channels; ++channel) {
        Rgba down[blockRows];
#pragma unroll
        for (int i = 0; i < rowsRead; ++i) {
            const float2 values = source.channel(texels[i], x, yOf(i), channel);
            convolve(math::ssimMoments(values.x, values.y), i, window, down);
            if (i >= 2 * radius)
                filtered[i - 2 * radius][threadIdx.x] = down[i - 2 * radius];
        }
        __syncthreads();

        Rgba means[run];
        float sum = 0;
#pragma unroll
        for (int i = 0; i < run + 2 * radius; ++i) {
            convolve(filtered[row][start + i], i, window, means);
            if (const int done = i - 2 * radius; done >= 0) {
                const Rgba m = means[done];
                const float loss = T == Term::Contrast ? math::contrastLoss(m.r, m.g, m.b, m.a)
                                                       : math::ssimLoss(m.r, m.g, m.b, m.a);
                losses[done] += loss;
                sum += done >= firstCounted && done < endCounted ? loss : 0;
            }
        }
        for (int distance = 16; distance > 0; distance /= 2)
            sum += __shfl_down_sync(~0U, sum, distance);
        if (threadIdx.x % 32 == 0)
            ofWarps[channel][threadIdx.x / 32] = sum;
        __syncthreads();
    }

    if (threadIdx.x < channels) {
        double sum = 0;
        for (const float part : ofWarps[threadIdx.x])
            sum += part;
        atomicAdd(totals + 4 * blockIdx.z + threadIdx.x, sum);
    }
    if constexpr (T == Term::WholeAndMap) {
#pragma unroll
        for (int i = 0; i < run; ++i)
            if (left + start + i < size.width && y < size.height)
                store(map, left + start + i, y, losses[i] / float(channels));
    }
}

template <Term T, typename Source>
void launchLosses(const Source& source, int frames, int channels, double* totals, cudaSurfaceObject_t map,
                  cudaStream_t stream) {
    static const auto half = [] {
        const detail::LaneFilter window = detail::ssimWindow();
        HalfKernel<radius> kernel{};
        for (int i = 0; i <= radius; ++i)
            kernel.weights[i] = window.across[radius + i].r;
        return kernel;
    }();
    dim3 grid = gridFor(source.size(), tileWidth, blockRows);
    grid.z = frames;
    ssimLoss<Source, T><<<grid, blockColumns, 0, stream>>>(source, channels, half, totals, map);
}

} // namespace texel::cuda::ssim
