#include "runtime/cuda/kernels/pixels.cuh"

// Separable filters from tables of weights. A thread spends each pixel that it loads on a whole group
// of outputs, so the cost for each source pixel is the same at every scale.
namespace texel::cuda {
namespace {

using detail::Span;

/// Fetches that a thread has under way.
constexpr int batch = 4;

template <int Count>
__device__ __forceinline__ void spread(Rgba pixel, const float4* weights, Rgba (&sums)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; i += 4) {
        const float4 w = weights[i / 4];
        sums[i] = sums[i] + pixel * w.x;
        sums[i + 1] = sums[i + 1] + pixel * w.y;
        sums[i + 2] = sums[i + 2] + pixel * w.z;
        sums[i + 3] = sums[i + 3] + pixel * w.w;
    }
}

__device__ __forceinline__ const float4* weightsOf(const Weights& table, int group, int groupSize) {
    return reinterpret_cast<const float4*>(table.weights) +
           std::size_t(group) * table.stride * (groupSize / 4);
}

/// A block makes groupHeight rows of a ColumnTile: first down, a thread to a source column, then across.
template <Depth D>
__global__ void __launch_bounds__(tileColumns, D == Depth::U8 ? 4 : 3)
    resampleTiles(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ Weights across, const __grid_constant__ Weights down) {
    // The odd pitch puts the eight rows of a column in different banks.
    __shared__ Rgba filtered[groupHeight][tileColumns + 1];
    __shared__ float4 rowWeights[2 * tileRows];
    __shared__ alignas(16) float rowCoordinates[tileRows];

    const int thread = threadIdx.x;
    const ColumnTile tile = across.tiles[blockIdx.x];
    const Span rows = down.spans[blockIdx.y];
    const Reader<D> reader(source, thread, tileColumns);
    for (int i = thread; i < 2 * down.stride; i += tileColumns)
        rowWeights[i] = weightsOf(down, blockIdx.y, groupHeight)[i];
    if (thread < tileRows)
        rowCoordinates[thread] =
            thread < rows.count ? coordinate(rows.first + thread, source.size.height, Edge::Wrap) : -1;
    __syncthreads();

    if (thread < tile.columns.count) {
        const float x = coordinate(tile.columns.first + thread, source.size.width, Edge::Wrap);
        Rgba sums[groupHeight]{};
        Texel<D> next[batch];
        const auto fetchFrom = [&](int row) {
#pragma unroll
            for (int i = 0; i < batch; ++i)
                next[i] = reader.fetch(x, rowCoordinates[row + i]);
        };
        fetchFrom(0);
        int row = 0;
        for (; row + batch < rows.count; row += batch) {
            Rgba pixels[batch];
#pragma unroll
            for (int i = 0; i < batch; ++i)
                pixels[i] = reader.decode(next[i]);
            fetchFrom(row + batch);
#pragma unroll
            for (int i = 0; i < batch; ++i)
                spread(pixels[i], rowWeights + 2 * (row + i), sums);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i)
            if (row + i < rows.count)
                spread(reader.decode(next[i]), rowWeights + 2 * (row + i), sums);
#pragma unroll
        for (int i = 0; i < groupHeight; ++i)
            filtered[i][thread] = sums[i];
    }
    __syncthreads();

    const int row = thread % groupHeight;
    const int y = blockIdx.y * groupHeight + row;
    if (y >= target.size.height)
        return;
    for (int i = thread / groupHeight; i < tile.groups.count; i += tileColumns / groupHeight) {
        const int group = tile.groups.first + i;
        const Span columns = across.spans[group];
        const Rgba* pixels = &filtered[row][columns.first - tile.columns.first];
        const float4* weights = weightsOf(across, group, groupWidth);
        const float4 first = __ldg(weights);
        Rgba sums[groupWidth]{pixels[0] * first.x, pixels[0] * first.y, pixels[0] * first.z,
                              pixels[0] * first.w};
        const auto addTap = [&](int ahead) {
            const float4 w = __ldg(weights + ahead);
            spread(pixels[ahead], &w, sums);
        };
        // Moving the pointers leaves constant offsets, where an index would cost five instructions a tap.
        int left = columns.count - 1;
#pragma unroll 1
        for (; left >= 4; left -= 4, weights += 4, pixels += 4)
#pragma unroll
            for (int tap = 1; tap <= 4; ++tap)
                addTap(tap);
#pragma unroll
        for (int tap = 1; tap < 4; ++tap)
            if (tap <= left)
                addTap(tap);
        writeGroup(target, group, y, sums);
    }
}

constexpr int warpSize = 32;

/// A block makes groupHeight rows of 32 columns. Its warps take turns at the taps, so that even one
/// output row keeps the GPU busy.
template <Depth D>
__global__ void __launch_bounds__(warpSize* groupHeight, 3)
    resampleDown(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                 const __grid_constant__ Weights down) {
    __shared__ Rgba parts[groupHeight][groupHeight][warpSize];
    const int lane = threadIdx.x;
    const int warp = threadIdx.y;
    const Span rows = down.spans[blockIdx.y];
    const float4* weights = weightsOf(down, blockIdx.y, groupHeight);
    const Reader<D> reader(source, warp * warpSize + lane, warpSize * groupHeight);
    __syncthreads();

    const int x = blockIdx.x * warpSize + lane;
    const float u = x < source.size.width ? float(x) + 0.5F : -1;
    const bool inside = rows.first >= 0 && rows.first + rows.count <= source.size.height;
    Texel<D> next[batch];
    const auto fetchFrom = [&](int tap) {
        float v[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i)
            v[i] = float(rows.first + tap) + (0.5F + i);
        if (!inside) {
#pragma unroll
            for (int i = 0; i < batch; ++i)
                v[i] = coordinate(rows.first + tap + i, source.size.height, Edge::Wrap);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i)
            next[i] = reader.fetch(u, v[i]);
    };
    Rgba sums[groupHeight]{};
    int tap = warp * batch;
    fetchFrom(tap);
    weights += 2 * tap;
    for (; tap + batch <= rows.count; tap += groupHeight * batch, weights += 2 * groupHeight * batch) {
        Rgba pixels[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i)
            pixels[i] = reader.decode(next[i]);
        fetchFrom(tap + groupHeight * batch);
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            const float4 w[2]{__ldg(weights + 2 * i), __ldg(weights + 2 * i + 1)};
            spread(pixels[i], w, sums);
        }
    }
#pragma unroll
    for (int i = 0; i < batch - 1; ++i)
        if (tap + i < rows.count)
            spread(reader.decode(next[i]), weights + 2 * i, sums);
#pragma unroll
    for (int i = 0; i < groupHeight; ++i)
        parts[warp][i][lane] = sums[i];
    __syncthreads();

    Rgba total{};
#pragma unroll
    for (int i = 0; i < groupHeight; ++i)
        total = total + parts[i][warp][lane];
    const int y = blockIdx.y * groupHeight + warp;
    if (x < target.size.width && y < target.size.height)
        write(target, x, y, total);
}

constexpr int acrossRows = 4;
/// Its source is small, so it waits on memory more than on arithmetic.
constexpr int acrossBatch = 8;

/// `Lanes` threads share the taps of one group of outputs in one row.
template <Depth D, int Lanes>
__global__ void __launch_bounds__(warpSize* acrossRows)
    resampleAcross(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                   const __grid_constant__ Weights across) {
    const Reader<D> reader(source, threadIdx.x, warpSize * acrossRows);
    __syncthreads();
    const int lane = threadIdx.x % Lanes;
    const int y = blockIdx.y * (warpSize * acrossRows / Lanes) + threadIdx.x / Lanes;
    const float v = y < source.size.height ? float(y) + 0.5F : -1;
    const Span columns = across.spans[blockIdx.x];
    const float4* weights = weightsOf(across, blockIdx.x, groupWidth);
    Rgba sums[groupWidth]{};
    for (int tap = lane; tap < columns.count; tap += Lanes * acrossBatch) {
        float u[acrossBatch];
        Texel<D> texels[acrossBatch];
        float4 w[acrossBatch];
#pragma unroll
        for (int i = 0; i < acrossBatch; ++i)
            u[i] = coordinate(columns.first + tap + i * Lanes, source.size.width, Edge::Wrap);
#pragma unroll
        for (int i = 0; i < acrossBatch; ++i) {
            texels[i] = reader.fetch(u[i], v);
            w[i] = tap + i * Lanes < columns.count ? __ldg(weights + tap + i * Lanes) : float4{};
        }
#pragma unroll
        for (int i = 0; i < acrossBatch; ++i)
            spread(reader.decode(texels[i]), w + i, sums);
    }
#pragma unroll
    for (int distance = Lanes / 2; distance > 0; distance /= 2) {
        const auto other = [&](float value) { return __shfl_xor_sync(~0U, value, distance); };
#pragma unroll
        for (Rgba& sum : sums)
            sum = sum + Rgba{other(sum.r), other(sum.g), other(sum.b), other(sum.a)};
    }
    if (lane == 0 && y < target.size.height)
        writeGroup(target, blockIdx.x, y, sums);
}

template <int Lanes>
void launchAcross(const KernelInput& source, const KernelOutput& target, const Weights& across,
                  cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, groupWidth, warpSize * acrossRows / Lanes);
    launchFor(source.depth, [&](auto depth) {
        resampleAcross<depth.value, Lanes>
            <<<grid, warpSize * acrossRows, 0, stream>>>(source, target, across);
    });
}

} // namespace

void launchResampleTiles(const KernelInput& source, const KernelOutput& target, const Weights& across,
                         const Weights& down, cudaStream_t stream) {
    const dim3 grid(across.tileCount, down.groups);
    launchFor(source.depth, [&](auto depth) {
        resampleTiles<depth.value><<<grid, tileColumns, 0, stream>>>(source, target, across, down);
    });
}

void launchResampleDown(const KernelInput& source, const KernelOutput& target, const Weights& down,
                        cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, warpSize, groupHeight);
    launchFor(source.depth, [&](auto depth) {
        resampleDown<depth.value><<<grid, dim3(warpSize, groupHeight), 0, stream>>>(source, target, down);
    });
}

void launchResampleAcross(const KernelInput& source, const KernelOutput& target, const Weights& across,
                          cudaStream_t stream) {
    if (across.stride < 512)
        launchAcross<8>(source, target, across, stream);
    else
        launchAcross<warpSize>(source, target, across, stream);
}

} // namespace texel::cuda
