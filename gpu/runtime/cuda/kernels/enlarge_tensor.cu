// A wide Gaussian's way back from its coarse grid to 8 bits, on tensor cores.
#include "runtime/cuda/kernels/pixel_blocks.cuh"
#include <numbers>

namespace texel::cuda {
namespace {

using namespace tensor;

constexpr int enlargingThreads = 128;
constexpr int enlargingBlocksAcross = 2;
constexpr int enlargingBlocksDown = 8;

/// Its samples sum to 1 within 0.000002 wherever they are taken, so it needs no table.
struct Gaussian {
    explicit Gaussian(const detail::AxisFilter& axis)
        : filter(axis), step(float(axis.step)), reach(float(axis.reach)),
          falloff(float(-std::numbers::log2e / (2 * axis.width * axis.width))),
          peak(float(-std::log2(axis.width * std::sqrt(2 * std::numbers::pi)))) {}

    /// weight(output, tap), counted from these two.
    __device__ __forceinline__ auto from(int firstOutput, int firstTap) const {
        const auto origin = float(detail::centreOf(filter, firstOutput) - 0.5 - firstTap);
        return [this, origin](int output, int tap) {
            const float distance = origin + (float(output) * step - float(tap));
            return fabsf(distance) < reach ? exp2f(distance * distance * falloff + peak) : 0;
        };
    }

    detail::AxisFilter filter;
    float step, reach, falloff, peak;
};

/// A warp walks down a strip. One block of the source reaches all its width, and several blocks down.
__global__ void __launch_bounds__(enlargingThreads, 4)
    enlargeOnTensorCores(const __grid_constant__ KernelInput source,
                         const __grid_constant__ KernelOutput target, const __grid_constant__ Gaussian across,
                         const __grid_constant__ Gaussian down) {
    const Reader<Depth::F32> reader(source, threadIdx.x, enlargingThreads);
    const Place place;
    const int left = (blockIdx.x * (enlargingThreads / 32) + threadIdx.x / 32) * enlargingBlocksAcross * side;
    const int top = blockIdx.y * enlargingBlocksDown * side;
    if (left >= target.size.width)
        return;
    const int firstColumn = detail::reachOf(across.filter, {left, 1}).first;
    WeightBlock weights[enlargingBlocksAcross][1];
#pragma unroll
    for (int i = 0; i < enlargingBlocksAcross; ++i)
        weights[i][0] = weightsAcross(across.from(left + i * side, firstColumn));

    PixelBlock filtered[enlargingBlocksAcross][1]{};
    int firstRow = 0;
    bool isClear = false;
#pragma unroll 1
    for (int y = top; y < min(top + enlargingBlocksDown * side, target.size.height); y += side) {
        if (const detail::Span rows = detail::reachOf(down.filter, {y, side});
            y == top || rows.first + rows.count > firstRow + side) {
            firstRow = rows.first;
            float4 texels[2][4];
#pragma unroll
            for (int i = 0; i < 8; ++i)
                texels[i / 4][i % 4] = reader.fetch(
                    coordinate(firstColumn + place.member + i % 4 * 4, source.size.width, Edge::Clamp),
                    coordinate(firstRow + place.group + i / 4 * 8, source.size.height, Edge::Clamp));
            const PixelBlock coarse = decoded(reader, texels);
            const auto& [upper, lower] = coarse.at[3];
            isClear = __all_sync(~0U, (upper.at[0] | upper.at[1] | lower.at[0] | lower.at[1]) == 0);
#pragma unroll
            for (int i = 0; i < enlargingBlocksAcross; ++i)
                filtered[i][0] = filteredAcross(weights[i], &coarse);
        }
        if (isClear) {
#pragma unroll
            for (int i = 0; i < enlargingBlocksAcross; ++i)
                storeBlock(target, left + i * side + 4 * place.member, y + place.group, {});
            continue;
        }
        const WeightBlock vertical[]{weightsDown(down.from(y, firstRow))};
#pragma unroll
        for (int i = 0; i < enlargingBlocksAcross; ++i)
            filterDown(vertical, filtered[i], 1, target, left + i * side + 4 * place.member, y + place.group);
    }
}

} // namespace

bool suitsTensorEnlarge(const detail::AxisFilter& filter) {
    return filter.kernel == detail::Kernel::Gaussian && filter.edge == Edge::Clamp && filter.width > 0.84 &&
           (enlargingBlocksAcross * side - 1) * filter.step + 2 * filter.reach < side;
}

void launchTensorEnlarge(const KernelInput& source, const KernelOutput& target,
                         const detail::Resample& filters, cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, enlargingThreads / 32 * enlargingBlocksAcross * side,
                              enlargingBlocksDown * side);
    enlargeOnTensorCores<<<grid, enlargingThreads, 0, stream>>>(source, target, Gaussian(filters.x),
                                                                Gaussian(filters.y));
    check(cudaGetLastError());
}

} // namespace texel::cuda
