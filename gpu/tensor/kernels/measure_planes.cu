#include "metrics/ssim/ssim_loss.cuh"
#include "tensor/kernels.h"

namespace texel::cuda {
namespace {

constexpr int erredColumns = 64;
constexpr int erredRows = 128;
constexpr int erredThreads = 256;

__device__ __forceinline__ BlockErrors fromLane(const BlockErrors& e, int distance) {
    const auto other = [&](auto value) { return __shfl_down_sync(~0U, value, distance); };
    return {other(e.squared), other(e.absolute), other(e.largest),     other(e.lowOfA),   other(e.highOfA),
            other(e.lowOfB),  other(e.highOfB),  other(e.fractionOfA), other(e.differing)};
}

template <int Channels>
__global__ void __launch_bounds__(erredThreads)
    blockErrors(const __grid_constant__ Planes a, const __grid_constant__ Planes b, Rect region,
                BlockErrors* errors) {
    constexpr int rowStep = erredThreads / erredColumns;
    constexpr int inFlight = 4;
    const int x = blockIdx.x * erredColumns + threadIdx.x % erredColumns;
    const int end = x < a.size.width ? min((blockIdx.y + 1) * erredRows, a.size.height) : 0;
    BlockErrors mine;
    float squared = 0;
    float absolute = 0;
#pragma unroll 1
    for (int top = blockIdx.y * erredRows + threadIdx.x / erredColumns; top < end;
         top += inFlight * rowStep) {
        float2 values[inFlight][Channels];
#pragma unroll
        for (int i = 0; i < inFlight * Channels; ++i) {
            const int y = min(top + i / Channels * rowStep, end - 1);
            const auto from = [&](const Planes& planes) {
                return __ldg(planes.plane(blockIdx.z, i % Channels) + planes.offset(x, y));
            };
            values[i / Channels][i % Channels] = {from(a), from(b)};
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            const int y = top + i * rowStep;
            const bool counts = y < end && region.contains({x, y});
            bool differs = false;
#pragma unroll
            for (const float2 pair : values[i]) {
                const float error = counts ? fabsf(pair.y - pair.x) : 0;
                squared += error * error;
                absolute += error;
                mine.largest = fmaxf(mine.largest, error);
                mine.lowOfA = fminf(mine.lowOfA, pair.x);
                mine.highOfA = fmaxf(mine.highOfA, pair.x);
                mine.lowOfB = fminf(mine.lowOfB, pair.y);
                mine.highOfB = fmaxf(mine.highOfB, pair.y);
                mine.fractionOfA = fmaxf(mine.fractionOfA, fabsf(pair.x - rintf(pair.x)));
                // By their bits, as the smallest floats are taken for 0. The two zeros are one value.
                const unsigned first = __float_as_uint(pair.x);
                const unsigned second = __float_as_uint(pair.y);
                differs |= first != second && (first | second) << 1 != 0;
            }
            mine.differing += counts && differs;
        }
    }
    mine.squared = squared;
    mine.absolute = absolute;

    __shared__ alignas(BlockErrors) std::byte room[erredThreads / 32 * sizeof(BlockErrors)];
    auto* ofWarps = reinterpret_cast<BlockErrors*>(room);
    for (int distance = 16; distance > 0; distance /= 2)
        mine.add(fromLane(mine, distance));
    if (threadIdx.x % 32 == 0)
        ofWarps[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < erredThreads / 32; ++warp)
            mine.add(ofWarps[warp]);
        ofWarps[0] = mine;
    }
    __syncwarp();
    // Side by side, its words cross the bus together.
    BlockErrors* own = errors + (std::size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (threadIdx.x < sizeof(BlockErrors) / sizeof(unsigned))
        reinterpret_cast<unsigned*>(own)[threadIdx.x] = reinterpret_cast<const unsigned*>(room)[threadIdx.x];
}

/// The frame that a block works on, as SSIM's kernel reads it.
struct FrameOfPlanes : PlanePair {
    __host__ __device__ Size size() const { return a.size; }
    __device__ __forceinline__ uint2 fetch(int, int) const { return {}; }
    __device__ __forceinline__ float2 channel(uint2, int x, int y, int index) const {
        const auto of = [&](const Planes& planes) {
            // Rounded, as a fused multiply-subtract would find a difference between equal values.
            return __fmul_rn(__ldg(planes.plane(blockIdx.z, index) + planes.offset(x, y)) - low, scale);
        };
        return {of(a), of(b)};
    }
};

__global__ void __launch_bounds__(256)
    halvePlanes(const __grid_constant__ FrameOfPlanes source, const __grid_constant__ PlanePair half) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * 8 + threadIdx.y;
    if (x >= half.a.size.width || y >= half.a.size.height)
        return;
    float2 sums[4]{};
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        if (i / 4 >= half.a.channels)
            break;
        const float2 values = source.channel({}, 2 * x + i % 2, 2 * y + i / 2 % 2, i / 4);
        sums[i / 4] = {sums[i / 4].x + values.x, sums[i / 4].y + values.y};
    }
#pragma unroll
    for (int c = 0; c < 4; ++c) {
        if (c >= half.a.channels)
            break;
        half.a.plane(blockIdx.z, c)[half.a.offset(x, y)] = sums[c].x * 0.25F;
        half.b.plane(blockIdx.z, c)[half.b.offset(x, y)] = sums[c].y * 0.25F;
    }
}

} // namespace

int errorBlocksPerFrame(Size size) {
    const dim3 grid = gridFor(size, erredColumns, erredRows);
    return int(grid.x * grid.y);
}

void launchBlockErrors(const Planes& a, const Planes& b, Rect region, BlockErrors* errors,
                       cudaStream_t stream) {
    dim3 grid = gridFor(a.size, erredColumns, erredRows);
    grid.z = a.frames;
    const std::array kernels{blockErrors<1>, blockErrors<2>, blockErrors<3>, blockErrors<4>};
    kernels[a.channels - 1]<<<grid, erredThreads, 0, stream>>>(a, b, region, errors);
}

void launchPlaneSsim(const PlanePair& pair, bool isContrastOnly, double* totals, cudaStream_t stream) {
    const auto launch = isContrastOnly ? ssim::launchLosses<ssim::Term::Contrast, FrameOfPlanes>
                                       : ssim::launchLosses<ssim::Term::Whole, FrameOfPlanes>;
    launch({pair}, pair.a.frames, pair.a.channels, totals, 0, stream);
}

void launchHalvePlanes(const PlanePair& pair, const PlanePair& half, cudaStream_t stream) {
    dim3 grid = gridFor(half.a.size, 32, 8);
    grid.z = half.a.frames;
    halvePlanes<<<grid, dim3(32, 8), 0, stream>>>({pair}, half);
}

} // namespace texel::cuda
