#include "steps/rank/bytes.cuh"
#include "steps/rank/network.h"
#include "steps/rank/rank.h"

namespace texel::cuda {

namespace {

struct MedianOfNine {
    __device__ __forceinline__ Bytes operator()(const Triple& a, const Triple& b, const Triple& c) const {
        return Triple::of(greater(greater(a.low, b.low), c.low),
                          Triple::of(a.middle, b.middle, c.middle).middle,
                          lesser(lesser(a.high, b.high), c.high))
            .middle;
    }
};

constexpr Size networkBlock{32, 16};
constexpr int largestNetworkRadius = 7;
/// The side of a thread's tile. Larger ones share more, and leave fewer values to hold in registers at once.
template <int Radius>
constexpr int tileSide = Radius < 5 ? 2 : 4;
template <int Radius>
constexpr int networkTiles = networkBlock.pixels() / (tileSide<Radius> * tileSide<Radius>);

template <int Pitch>
struct SharedPixels {
    using Value = float;
    const float* source;
    float* result;

    static __device__ __forceinline__ float lesser(float a, float b) { return fminf(a, b); }
    static __device__ __forceinline__ float greater(float a, float b) { return fmaxf(a, b); }
    __device__ __forceinline__ float at(int x, int y) const { return source[y * Pitch + x]; }
    __device__ __forceinline__ void put(int x, int y, float median) const {
        result[y * networkBlock.width + x] = median;
    }
};

template <int Radius>
__global__ void __launch_bounds__(128) medianByNetwork(const __grid_constant__ Band band) {
    constexpr int width = networkBlock.width;
    constexpr int height = networkBlock.height;
    constexpr int pitch = width + 2 * Radius;
    constexpr int tile = tileSide<Radius>;
    __shared__ float source[4][height + 2 * Radius][pitch];
    __shared__ float result[4][height][width];
    static_assert(sizeof source + sizeof result <= mostSharedBytes);
    const int left = blockIdx.x * width;
    const int top = band.rows.y + blockIdx.y * height;
    TileReader(band.source, band.edge)
        .read({left - Radius, top - Radius, pitch, height + 2 * Radius}, [&](int x, int y, Rgba p) {
#pragma unroll
            for (int lane = 0; lane < 4; ++lane)
                source[lane][y][x] = laneOf(p, lane);
        });
    __syncthreads();
    for (int item = threadIdx.x; item < networkTiles<Radius> * band.lanes; item += blockDim.x) {
        const int lane = item / networkTiles<Radius>;
        const int x = item % (width / tile) * tile;
        const int y = item % networkTiles<Radius> / (width / tile) * tile;
        math::MedianNetwork<2 * Radius + 1, SharedPixels<pitch>>{{&source[lane][y][x], &result[lane][y][x]}}
            .template run<tile, tile>();
    }
    __syncthreads();
    for (int i = threadIdx.x; i < width * height; i += blockDim.x) {
        const int x = i % width;
        const int y = i / width;
        if (left + x < band.rows.right() && top + y < band.rows.bottom())
            write(
                band.target, left + x, top + y,
                completed({result[0][y][x], result[1][y][x], result[2][y][x], result[3][y][x]}, band.lanes));
    }
}

template <int Radius = 1>
void launchNetwork(const Band& band, int radius, cudaStream_t stream) {
    if constexpr (Radius < largestNetworkRadius)
        if (radius > Radius)
            return launchNetwork<Radius + 1>(band, radius, stream);
    medianByNetwork<Radius><<<gridFor(band.rows.size(), networkBlock.width, networkBlock.height),
                              std::min(128, networkTiles<Radius> * band.lanes), 0, stream>>>(band);
}

constexpr int sortingSide = 16;
/// A value's rank key, its row and its column.
using Entry = unsigned long long;

/// Bitonic, with every comparison the same way round, so that any count will do.
__device__ void sortTogether(Entry* entries, int count) {
    for (int size = 2; size / 2 < count; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            for (int pair = threadIdx.x;; pair += blockDim.x) {
                const int first = 2 * pair - (pair & (gap - 1));
                if (first >= count)
                    break;
                const int second = first ^ (gap == size / 2 ? size - 1 : gap);
                if (second >= count)
                    continue;
                if (const Entry a = entries[first], b = entries[second]; a > b) {
                    entries[first] = b;
                    entries[second] = a;
                }
            }
            __syncthreads();
        }
    }
}

/// A block sorts all the values that its squares cover. Each thread then walks them, and counts those in its
/// own. `scratch` has room for those of each block, or is null where they fit in shared memory.
__global__ void __launch_bounds__(sortingSide* sortingSide)
    medianBySorting(const __grid_constant__ Band band, int radius, Entry* scratch) {
    extern __shared__ Entry sharedEntries[];
    const int side = sortingSide + 2 * radius;
    Entry* entries = scratch ? scratch + blockIdx.x * side * side : sharedEntries;
    const unsigned column = threadIdx.x % sortingSide;
    const unsigned row = threadIdx.x / sortingSide;
    const TileReader reader(band.source, band.edge);
    const int across = (band.rows.width + sortingSide - 1) / sortingSide;
    for (int tile = blockIdx.x; tile / across * sortingSide < band.rows.height; tile += gridDim.x) {
        const int left = tile % across * sortingSide;
        const int top = band.rows.y + tile / across * sortingSide;
        Rgba medians{};
        for (int lane = 0; lane < band.lanes; ++lane) {
            reader.read({left - radius, top - radius, side, side}, [&](int x, int y, Rgba p) {
                entries[y * side + x] = Entry(math::rankKey(laneOf(p, lane))) << 32 | y << 16 | x;
            });
            __syncthreads();
            sortTogether(entries, side * side);
            Entry entry = 0;
            for (int i = 0, wanted = 2 * radius * (radius + 1) + 1; wanted > 0; ++i) {
                entry = entries[i];
                wanted -= (unsigned(entry) & 0xffff) - column <= 2U * radius &&
                          (unsigned(entry) >> 16) - row <= 2U * radius;
            }
            const float median = math::valueOfRankKey(entry >> 32);
            medians = {lane == 0 ? median : medians.r, lane == 1 ? median : medians.g,
                       lane == 2 ? median : medians.b, median};
            __syncthreads();
        }
        if (left + int(column) < band.rows.right() && top + int(row) < band.rows.bottom())
            write(band.target, left + column, top + row, completed(medians, band.lanes));
    }
}

} // namespace

} // namespace texel::cuda

void texel::detail::medianOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    const int radius = filter.reach;
    if (radius == 1 && picksBytes(filter, job.whole))
        return launchSmallSquare<MedianOfNine>(job);
    if (radius <= largestNetworkRadius)
        return job.forEachBand(job.whole, 80.0 * radius * radius,
                               [&](const Band& band) { launchNetwork(band, radius, job.stream); });
    const int entries = (sortingSide + 2 * radius) * (sortingSide + 2 * radius);
    const bool isShared = entries * sizeof(Entry) <= mostSharedBytes;
    // Few enough for their scratch to stay in the cache.
    const unsigned mostBlocks = isShared ? 1 << 20 : 256;
    Entry* scratch = isShared ? nullptr : job.scratch<Entry>(std::size_t(mostBlocks) * entries);
    job.forEachBand(job.whole, 60.0 * entries, [&](const Band& band) {
        const dim3 tiles = gridFor(band.rows.size(), sortingSide, sortingSide);
        medianBySorting<<<std::min(tiles.x * tiles.y, mostBlocks), sortingSide * sortingSide,
                          isShared ? entries * sizeof(Entry) : 0, job.stream>>>(band, radius, scratch);
    });
}
