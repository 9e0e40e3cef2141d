#include "runtime/cuda/kernels/reduce_tensor.cuh"

// Separable filters from tables of weights. A thread spends each pixel that it loads on a whole group
// of outputs, so the cost for each source pixel is the same at every scale.
namespace texel::cuda {
namespace {

using detail::Span;

/// Fetches that a thread has under way.
constexpr int batch = 4;
constexpr int warpSize = 32;
constexpr int tileThreads = 256;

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

/// Whether a block would read only the empty corners of a rotated image.
__device__ __forceinline__ bool isBlank(const KernelInput& source, Span columns, Span rows) {
    return columns.first >= 0 && columns.first + columns.count <= source.size.width && rows.first >= 0 &&
           rows.first + rows.count <= source.size.height &&
           source.occupied.misses({columns.first, rows.first, columns.count, rows.count});
}

/// The weights of a block's rows are done with before its filtered rows are written.
union TileMemory {
    struct {
        float4 weights[2 * tileRows];
        float coordinates[tileRows];
    } rows;
    /// The odd pitch puts the eight rows of a column in different banks.
    Rgba filtered[groupHeight][tileColumns + 1];
};
static_assert(sizeof(TileMemory) <= mostSharedBytes);

/// With a thread to a source column.
template <Depth D>
__device__ __forceinline__ void filterTileDown(const Reader<D>& reader, Size size, Span columns,
                                               const Weights& down, TileMemory& memory) {
    const int thread = threadIdx.x;
    const Span rows = down.spans[blockIdx.y];
    for (int i = thread; i < 2 * down.stride; i += tileThreads)
        memory.rows.weights[i] = weightsOf(down, blockIdx.y, groupHeight)[i];
    if (thread < tileRows)
        memory.rows.coordinates[thread] =
            thread < rows.count ? coordinate(rows.first + thread, size.height, Edge::Wrap) : -1;
    __syncthreads();

    Rgba sums[groupHeight]{};
    if (thread < columns.count) {
        const float x = coordinate(columns.first + thread, size.width, Edge::Wrap);
        Texel<D> next[batch];
        const auto fetchFrom = [&](int row) {
#pragma unroll
            for (int i = 0; i < batch; ++i)
                next[i] = reader.fetch(x, memory.rows.coordinates[row + i]);
        };
        fetchFrom(0);
        int row = 0;
        for (; row + batch < rows.count; row += batch) {
            // Half of a rotated image may be empty.
            if constexpr (D == Depth::U8) {
                if ((next[0] | next[1] | next[2] | next[3]) == 0) {
                    fetchFrom(row + batch);
                    continue;
                }
            }
            Rgba pixels[batch];
#pragma unroll
            for (int i = 0; i < batch; ++i)
                pixels[i] = reader.decode(next[i]);
            fetchFrom(row + batch);
#pragma unroll
            for (int i = 0; i < batch; ++i)
                spread(pixels[i], memory.rows.weights + 2 * (row + i), sums);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i)
            if (row + i < rows.count)
                spread(reader.decode(next[i]), memory.rows.weights + 2 * (row + i), sums);
    }
    __syncthreads();
    if (thread < columns.count) {
#pragma unroll
        for (int i = 0; i < groupHeight; ++i)
            memory.filtered[i][thread] = sums[i];
    }
}

/// Whole warps, every `stride` taps from `first` on.
template <typename Put>
__device__ __forceinline__ void reduceInHalves(const auto& reader, int left, const Weights& down, int first,
                                               int stride, Put put) {
    tensor::reduceRows(reader, left, down.spans[blockIdx.y],
                       reinterpret_cast<const float*>(weightsOf(down, blockIdx.y, groupHeight)), first,
                       stride, put);
}

/// A block makes groupHeight rows of a ColumnTile: first down, then across.
template <Depth D, bool InHalves>
__global__ void __launch_bounds__(tileThreads, D == Depth::U8 && !InHalves ? 4 : 3)
    resampleTiles(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                  const __grid_constant__ Weights across, const __grid_constant__ Weights down) {
    __shared__ TileMemory memory;
    auto& filtered = memory.filtered;
    const int thread = threadIdx.x;
    const ColumnTile tile = across.tiles[blockIdx.x];
    const tensor::ReaderFor<D, InHalves> reader(source, thread, tileThreads);
    if (D == Depth::F32 && isBlank(source, tile.columns, down.spans[blockIdx.y])) {
        for (int row = 0; row < groupHeight && thread < tile.columns.count; ++row)
            filtered[row][thread] = {};
    } else if constexpr (InHalves) {
        __syncthreads();
        // Warps start where four pixels can be loaded at once.
        if (const int start = thread / warpSize * warpSize - (tile.columns.first & 3);
            start < tile.columns.count)
            reduceInHalves(reader, tile.columns.first + start, down, 0, tensor::side,
                           [&](int row, int column, Rgba sum) {
                               if (unsigned(start + column) < unsigned(tile.columns.count))
                                   filtered[row][start + column] = sum;
                           });
    } else {
        filterTileDown(reader, source.size, tile.columns, down, memory);
    }

    __syncthreads();

    const int row = thread % groupHeight;
    const int y = blockIdx.y * groupHeight + row;
    if (y >= target.size.height)
        return;
    for (int i = thread / groupHeight; i < tile.groups.count; i += tileThreads / groupHeight) {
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

constexpr int downWarps = 6;

/// This warp's share of the taps, for a column.
template <Depth D>
__device__ __forceinline__ void filterColumn(const Reader<D>& reader, Size size, int x, const Weights& down,
                                             Rgba (&sums)[groupHeight]) {
    const int warp = threadIdx.x / warpSize;
    const Span rows = down.spans[blockIdx.y];
    const float4* weights = weightsOf(down, blockIdx.y, groupHeight);
    const float u = x < size.width ? float(x) + 0.5F : -1;
    const bool inside = rows.first >= 0 && rows.first + rows.count <= size.height;
    Texel<D> next[batch];
    const auto fetchFrom = [&](int tap) {
        float v[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i)
            v[i] = float(rows.first + tap) + (0.5F + i);
        if (!inside) {
#pragma unroll
            for (int i = 0; i < batch; ++i)
                v[i] = coordinate(rows.first + tap + i, size.height, Edge::Wrap);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i)
            next[i] = reader.fetch(u, v[i]);
    };
    int tap = warp * batch;
    fetchFrom(tap);
    weights += 2 * tap;
    for (; tap + batch <= rows.count; tap += downWarps * batch, weights += 2 * downWarps * batch) {
        Rgba pixels[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i)
            pixels[i] = reader.decode(next[i]);
        fetchFrom(tap + downWarps * batch);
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
}

/// A block makes groupHeight rows of 32 columns. Its warps take turns at the taps, so that even one
/// output row keeps the GPU busy.
template <Depth D, bool InHalves>
__global__ void __launch_bounds__(warpSize* downWarps, 4)
    resampleDown(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
                 const __grid_constant__ Weights down) {
    __shared__ Rgba parts[downWarps][groupHeight][warpSize + 1];
    static_assert(sizeof parts <= mostSharedBytes);
    const int lane = threadIdx.x % warpSize;
    const int warp = threadIdx.x / warpSize;
    const int x = blockIdx.x * warpSize + lane;
    const tensor::ReaderFor<D, InHalves> reader(source, threadIdx.x, warpSize * downWarps);
    __syncthreads();
    if (D == Depth::F32 && isBlank(source, {x - lane, warpSize}, down.spans[blockIdx.y])) {
        for (int row = 0; row < groupHeight; ++row)
            parts[warp][row][lane] = {};
    } else if constexpr (InHalves) {
        reduceInHalves(reader, x - lane, down, warp * tensor::side, downWarps * tensor::side,
                       [&](int row, int column, Rgba sum) { parts[warp][row][column] = sum; });
    } else {
        Rgba sums[groupHeight]{};
        filterColumn(reader, source.size, x, down, sums);
#pragma unroll
        for (int i = 0; i < groupHeight; ++i)
            parts[warp][i][lane] = sums[i];
    }
    __syncthreads();

    for (int row = warp; row < groupHeight; row += downWarps) {
        Rgba total{};
#pragma unroll
        for (int i = 0; i < downWarps; ++i)
            total = total + parts[i][row][lane];
        if (const int y = blockIdx.y * groupHeight + row; x < target.size.width && y < target.size.height)
            write(target, x, y, total);
    }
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
    for (int distance = min(Lanes, warpSize) / 2; distance > 0; distance /= 2) {
        const auto other = [&](float value) { return __shfl_xor_sync(~0U, value, distance); };
#pragma unroll
        for (Rgba& sum : sums)
            sum = sum + Rgba{other(sum.r), other(sum.g), other(sum.b), other(sum.a)};
    }
    if constexpr (Lanes > warpSize) {
        __shared__ Rgba ofWarps[acrossRows][groupWidth];
#pragma unroll
        for (int i = 0; i < groupWidth; ++i)
            if (lane % warpSize == 0)
                ofWarps[lane / warpSize][i] = sums[i];
        __syncthreads();
#pragma unroll
        for (int i = groupWidth; i < acrossRows * groupWidth; ++i)
            sums[i % groupWidth] = sums[i % groupWidth] + ofWarps[i / groupWidth][i % groupWidth];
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
                         const Weights& down, bool inHalves, cudaStream_t stream) {
    const dim3 grid(across.tileCount, down.groups);
    launchFor(source.depth, [&](auto depth) {
        const auto kernel = inHalves ? resampleTiles<depth.value, true> : resampleTiles<depth.value, false>;
        kernel<<<grid, tileThreads, 0, stream>>>(source, target, across, down);
    });
}

void launchResampleDown(const KernelInput& source, const KernelOutput& target, const Weights& down,
                        bool inHalves, cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, warpSize, groupHeight);
    launchFor(source.depth, [&](auto depth) {
        const auto kernel = inHalves ? resampleDown<depth.value, true> : resampleDown<depth.value, false>;
        kernel<<<grid, warpSize * downWarps, 0, stream>>>(source, target, down);
    });
}

void launchResampleAcross(const KernelInput& source, const KernelOutput& target, const Weights& across,
                          cudaStream_t stream) {
    constexpr int mostBlocksDown = 65535;
    if (across.stride < 512)
        launchAcross<8>(source, target, across, stream);
    else if (across.stride < 2048 || target.size.height > mostBlocksDown)
        launchAcross<warpSize>(source, target, across, stream);
    else
        launchAcross<warpSize * acrossRows>(source, target, across, stream);
}

} // namespace texel::cuda
