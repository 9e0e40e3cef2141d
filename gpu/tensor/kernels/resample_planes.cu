// Separable filters on planes, from the same tables of weights as those on arrays.
#include "runtime/cuda/kernels/limits.cuh"
#include "tensor/kernels/trio.cuh"

namespace texel::cuda {
namespace {

using detail::Span;

constexpr int resampleThreads = planeTileColumns;

__device__ __forceinline__ void addToFour(Rgba pixel, float4 weights, Rgba* sums) {
    const float each[]{weights.x, weights.y, weights.z, weights.w};
#pragma unroll
    for (int i = 0; i < 4; ++i)
        sums[i] = {sums[i].r + pixel.r * each[i], sums[i].g + pixel.g * each[i],
                   sums[i].b + pixel.b * each[i], 0};
}

__device__ __forceinline__ void filterPlanesDown(const Planes& source, int x, const Weights& down,
                                                 Rgba (&sums)[groupHeight]) {
    constexpr int inFlight = 8;
    const Trio trio(source);
    const Span rows = down.spans[blockIdx.y];
    const float4* weights =
        reinterpret_cast<const float4*>(down.weights) + std::size_t(blockIdx.y) * down.stride * 2;
    const auto add = [&](Rgba pixel, int tap) {
        addToFour(pixel, __ldg(weights + 2 * tap), sums);
        addToFour(pixel, __ldg(weights + 2 * tap + 1), sums + 4);
    };
    const auto addRun = [&]<int Count>(std::integral_constant<int, Count>, int offset) {
        Rgba pixels[Count];
#pragma unroll
        for (int i = 0; i < Count; ++i)
            pixels[i] = trio.load(offset + i * source.rowStride);
#pragma unroll
        for (int i = 0; i < Count; ++i)
            add(pixels[i], i);
        weights += 2 * Count;
    };
    // Only a span that wraps around has a second run.
    int y = math::edgeIndex(rows.first, source.size.height, Edge::Wrap);
#pragma unroll 1
    for (int left = rows.count; left > 0; y = 0) {
        const int end = min(y + left, source.size.height);
        left -= end - y;
#pragma unroll 1
        for (; y + inFlight <= end; y += inFlight)
            addRun(std::integral_constant<int, inFlight>{}, source.offset(x, y));
        if (y + inFlight / 2 <= end) {
            addRun(std::integral_constant<int, inFlight / 2>{}, source.offset(x, y));
            y += inFlight / 2;
        }
#pragma unroll 1
        for (; y < end; ++y)
            addRun(std::integral_constant<int, 1>{}, source.offset(x, y));
    }
}

/// A block makes groupHeight rows of a ColumnTile: first down with a thread to a column, then across.
__global__ void __launch_bounds__(resampleThreads, 4)
    resamplePlanes(const __grid_constant__ Planes source, const __grid_constant__ FilterTarget target,
                   const __grid_constant__ Weights across, const __grid_constant__ Weights down) {
    // The odd pitch puts the eight rows of a column in different banks.
    __shared__ float filtered[3][groupHeight][planeTileColumns + 1];
    static_assert(sizeof filtered <= mostSharedBytes);
    const int thread = threadIdx.x;
    const ColumnTile tile = across.tiles[blockIdx.x];
    if (thread < tile.columns.count) {
        Rgba sums[groupHeight]{};
        filterPlanesDown(source, math::edgeIndex(tile.columns.first + thread, source.size.width, Edge::Wrap),
                         down, sums);
#pragma unroll
        for (int i = 0; i < groupHeight; ++i) {
            filtered[0][i][thread] = sums[i].r;
            filtered[1][i][thread] = sums[i].g;
            filtered[2][i][thread] = sums[i].b;
        }
    }
    __syncthreads();

    const int row = thread % groupHeight;
    const int y = blockIdx.y * groupHeight + row;
    if (y >= target.planes.size.height || thread / groupHeight >= tile.groups.count)
        return;
    const Trio trio(target.planes);
#pragma unroll 1
    for (int i = thread / groupHeight; i < tile.groups.count; i += resampleThreads / groupHeight) {
        const int group = tile.groups.first + i;
        const Span columns = across.spans[group];
        const auto sample = [&, first = columns.first - tile.columns.first](int lane, int tap) {
            return filtered[lane][row][first + tap];
        };
        const float4* weights =
            reinterpret_cast<const float4*>(across.weights) + std::size_t(group) * across.stride;
        Rgba sums[groupWidth]{};
#pragma unroll 6
        for (int tap = 0; tap < columns.count; ++tap)
            addToFour({sample(0, tap), sample(1, tap), sample(2, tap), 0}, __ldg(weights + tap), sums);
        storeFour(target, trio, group * groupWidth, y, sums);
    }
}

constexpr int acrossWarps = 4;

/// A warp shares the taps of one group of outputs in one row.
__global__ void __launch_bounds__(32 * acrossWarps)
    resamplePlanesAcross(const __grid_constant__ Planes source, const __grid_constant__ FilterTarget target,
                         const __grid_constant__ Weights across) {
    const int y = blockIdx.y * acrossWarps + threadIdx.y;
    if (y >= source.size.height)
        return;
    const Trio trio(source);
    const Span columns = across.spans[blockIdx.x];
    const float4* weights =
        reinterpret_cast<const float4*>(across.weights) + std::size_t(blockIdx.x) * across.stride;
    Rgba sums[groupWidth]{};
#pragma unroll 4
    for (int tap = threadIdx.x; tap < columns.count; tap += 32)
        addToFour(
            trio.load(source.offset(math::edgeIndex(columns.first + tap, source.size.width, Edge::Wrap), y)),
            __ldg(weights + tap), sums);
    for (int distance = 16; distance > 0; distance /= 2) {
        const auto other = [&](float value) { return __shfl_xor_sync(wholeWarp, value, distance); };
#pragma unroll
        for (Rgba& sum : sums)
            sum = sum + Rgba{other(sum.r), other(sum.g), other(sum.b), 0};
    }
    if (threadIdx.x == 0)
        storeFour(target, Trio(target.planes), blockIdx.x * groupWidth, y, sums);
}

constexpr int limitedRows = 4;

__global__ void __launch_bounds__(32 * limitedRows)
    limitPlanes(const __grid_constant__ Planes source, const __grid_constant__ Planes filtered,
                const __grid_constant__ detail::Sampling sampling) {
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * limitedRows + threadIdx.y;
    const bool isInside = x < filtered.size.width && y < filtered.size.height;
    const Trio from(source);
    const Trio to(filtered);
    const Rgba before = isInside ? to.load(filtered.offset(x, y)) : Rgba{};
    const Rgba after = heldByWarp(before, isInside, sampling.of(x, y), threadIdx.x, [&](int column, int row) {
        return loadWithEdge(source, from, column, row, sampling.edge);
    });
    if (isInside && (after.r != before.r || after.g != before.g || after.b != before.b))
        to.store(filtered.offset(x, y), after);
}

} // namespace

void launchResamplePlanes(const Planes& source, const FilterTarget& target, const Weights& across,
                          const Weights& down, cudaStream_t stream) {
    resamplePlanes<<<withTrios(dim3(across.tileCount, down.groups), source), resampleThreads, 0, stream>>>(
        source, target, across, down);
}

void launchResamplePlanesAcross(const Planes& source, const FilterTarget& target, const Weights& across,
                                cudaStream_t stream) {
    resamplePlanesAcross<<<withTrios(gridFor(target.planes.size, groupWidth, acrossWarps), source),
                           dim3(32, acrossWarps), 0, stream>>>(source, target, across);
}

void launchLimitPlanes(const Planes& source, const Planes& filtered, const detail::Sampling& sampling,
                       cudaStream_t stream) {
    limitPlanes<<<withTrios(gridFor(filtered.size, 32, limitedRows), source), dim3(32, limitedRows), 0,
                  stream>>>(source, filtered, sampling);
}

} // namespace texel::cuda
