#pragma once

#include "metrics/ssimulacra2/xyb_pyramid.cuh"
#include "runtime/cuda/kernels/convolution.cuh"

namespace texel::cuda {

/// One channel at one scale, and where its errors go.
struct ScoredChannel {
    XybPlane plane;
    double* totals;
    /// Null without a map.
    float* losses;
    float weights[3];

    __device__ __forceinline__ void addToMap(int x, int y, const float (&errors)[3]) const {
        atomicAdd(losses + std::size_t(y) * plane.size.width + x,
                  errors[0] * weights[0] + errors[1] * weights[1] + errors[2] * weights[2]);
    }

    /// The whole block calls it.
    __device__ __forceinline__ void addToTotals(const float (&sums)[math::ssimulacraSums]) const {
#pragma unroll
        for (int i = 0; i < math::ssimulacraSums; ++i)
            addToTotal(totals + i, sums[i]);
    }
};

constexpr int detailThreads = 128;

/// A thread walks down a column, with the rows within reach in its registers.
template <bool NearsEdge>
__device__ __forceinline__ void addDetailErrors(const ScoredChannel& channel,
                                                const HalfKernel<math::ssimulacraRadius>& kernel,
                                                int stripRows, float (&sums)[math::ssimulacraSums]) {
    constexpr int radius = math::ssimulacraRadius;
    constexpr int taps = 2 * radius + 1;
    const auto [width, height] = channel.plane.size;
    const int x = blockIdx.x * detailThreads + threadIdx.x;
    const int stripTop = blockIdx.y * stripRows;
    const int bottom = x < width ? min(stripTop + stripRows, height) : -taps;
    const auto weighed = [&](auto at) {
        float2 sum{};
#pragma unroll
        for (int i = -radius; i <= radius; ++i) {
            const float2 p = at(i);
            sum = {sum.x + p.x * kernel.weights[abs(i)], sum.y + p.y * kernel.weights[abs(i)]};
        }
        return sum;
    };
    float2 centres[taps]{};
    float2 across[taps]{};
#pragma unroll 1
    for (int top = stripTop - 2 * radius; top < bottom; top += taps) {
#pragma unroll
        for (int turn = 0; turn < taps; ++turn) {
            const int y = top + turn;
            const bool isInside = unsigned(y + radius) < unsigned(height);
            const float2* row = channel.plane.at(x, isInside ? y + radius : 0);
            const auto at = [&](int i) {
                return !NearsEdge || unsigned(x + i) < unsigned(width) ? __ldg(row + i) : float2{};
            };
            const float2 sum = weighed(at);
            centres[turn] = at(0);
            across[turn] = isInside ? sum : float2{};
            const float2 mean = weighed([&](int i) { return across[(turn + taps - radius + i) % taps]; });
            const float2 centre = centres[(turn + taps - radius) % taps];
            const float gained =
                y >= stripTop && y < bottom ? math::detailGained(centre.x, centre.y, mean.x, mean.y) : 0;
            const float errors[]{0, fmaxf(gained, 0), fmaxf(-gained, 0)};
            math::addSsimulacraErrors(errors, sums);
            if (channel.losses && gained != 0)
                channel.addToMap(x, y, errors);
        }
    }
}

/// For a channel whose structure has no weight. Only that error feels the recursion's rounding, so nine taps
/// will do.
__global__ void __launch_bounds__(detailThreads, 5)
    sumDetailErrors(const __grid_constant__ ScoredChannel channel,
                    const __grid_constant__ HalfKernel<math::ssimulacraRadius> kernel, int stripRows) {
    float sums[math::ssimulacraSums]{};
    if (blockIdx.x == 0 ||
        (blockIdx.x + 1) * detailThreads + math::ssimulacraRadius > channel.plane.size.width)
        addDetailErrors<true>(channel, kernel, stripRows, sums);
    else
        addDetailErrors<false>(channel, kernel, stripRows, sums);
    channel.addToTotals(sums);
}

inline void launchDetailErrors(const ScoredChannel& channel, cudaStream_t stream) {
    HalfKernel<math::ssimulacraRadius> kernel{};
    math::RecursiveBlur<float> blur{};
    for (int i = math::ssimulacraRadius; i >= 0; --i)
        kernel.weights[i] = blur.next(i == math::ssimulacraRadius ? 1 : 0);
    const int stripRows = stripHeightFor(channel.plane.size, detailThreads, 1, 5);
    sumDetailErrors<<<gridFor(channel.plane.size, detailThreads, stripRows), detailThreads, 0, stream>>>(
        channel, kernel, stripRows);
}

} // namespace texel::cuda
