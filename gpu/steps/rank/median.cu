#include "steps/rank/bytes.cuh"
#include "steps/rank/network.h"
#include "steps/rank/rank.h"
#include "steps/rank/ranking.cuh"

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

/// Two 8-bit levels, each as the half 4 + level / 256. In assembly, as nvcc takes minutes over a network of
/// its own type for halves.
template <int Pitch>
struct SharedLevels {
    using Value = unsigned;
    const unsigned* source;
    unsigned* result;

#if __CUDA_ARCH__ >= 800
    static __device__ __forceinline__ unsigned lesser(unsigned a, unsigned b) {
        asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
        return a;
    }
    static __device__ __forceinline__ unsigned greater(unsigned a, unsigned b) {
        asm("max.f16x2 %0, %0, %1;" : "+r"(b) : "r"(a));
        return b;
    }
#else
    // Turing cannot compare two at once. But their differences are exact and below 1, so saturating one will
    // do.
    static __device__ __forceinline__ unsigned lesser(unsigned a, unsigned b) {
        asm("{.reg .b32 d; sub.sat.f16x2 d, %0, %1; sub.f16x2 %0, %0, d;}" : "+r"(a) : "r"(b));
        return a;
    }
    static __device__ __forceinline__ unsigned greater(unsigned a, unsigned b) {
        asm("{.reg .b32 d; sub.sat.f16x2 d, %1, %0; add.f16x2 %0, %0, d;}" : "+r"(b) : "r"(a));
        return b;
    }
#endif
    __device__ __forceinline__ unsigned at(int x, int y) const {
        return source[y * Pitch + x];
    }
    __device__ __forceinline__ void put(int x, int y, unsigned median) const {
        result[y * networkBlock.width + x] = median;
    }
};

/// For opaque 8-bit pixels: two blocks at once, one below the other.
template <int Radius>
__global__ void __launch_bounds__(128) medianOfLevels(const __grid_constant__ Band band) {
    constexpr int width = networkBlock.width;
    constexpr int height = networkBlock.height;
    constexpr int pitch = width + 2 * Radius;
    constexpr int tile = tileSide<Radius>;
    __shared__ unsigned source[3][height + 2 * Radius][pitch];
    __shared__ unsigned result[3][height][width];
    const int left = blockIdx.x * width;
    const int top = band.rows.y + blockIdx.y * 2 * height;
#pragma unroll 4
    for (int i = threadIdx.x; i < pitch * (height + 2 * Radius); i += blockDim.x) {
        const float u = coordinate(left - Radius + i % pitch, band.source.size.width, band.edge);
        const auto fetch = [&](int y) {
            return tex2D<unsigned>(band.source.texture, u,
                                   coordinate(y - Radius + i / pitch, band.source.size.height, band.edge));
        };
        const unsigned upper = fetch(top);
        const unsigned lower = fetch(top + height);
#pragma unroll
        for (int c = 0; c < 3; ++c)
            source[c][i / pitch][i % pitch] =
                (__byte_perm(upper, lower, 0x0400 + 0x0101 * c) & 0x00ff00ff) | 0x44004400;
    }
    __syncthreads();
    for (int item = threadIdx.x; item < networkTiles<Radius> * 3; item += blockDim.x) {
        const int c = item / networkTiles<Radius>;
        const int x = item % (width / tile) * tile;
        const int y = item % networkTiles<Radius> / (width / tile) * tile;
        math::MedianNetwork<2 * Radius + 1, SharedLevels<pitch>>{{&source[c][y][x], &result[c][y][x]}}
            .template run<tile, tile>();
    }
    __syncthreads();
    for (int i = threadIdx.x; i < width * height; i += blockDim.x) {
        const auto levels = [&](int c) { return result[c][i / width][i % width]; };
        const unsigned redAndGreen = __byte_perm(levels(0), levels(1), 0x6240);
#pragma unroll
        for (int half = 0; half < 2; ++half)
            if (const int x = left + i % width, y = top + half * height + i / width;
                x < band.rows.right() && y < band.rows.bottom())
                store(band.target.surface, x, y,
                      __byte_perm(redAndGreen, levels(2), half == 0 ? 0x0410 : 0x0632) | 0xff000000);
    }
}

template <int Radius = 1>
void launchNetwork(const Band& band, int radius, bool takesLevels, cudaStream_t stream) {
    if constexpr (Radius < largestNetworkRadius)
        if (radius > Radius)
            return launchNetwork<Radius + 1>(band, radius, takesLevels, stream);

    if constexpr (Radius > 1)
        if (takesLevels)
            return medianOfLevels<Radius>
                <<<gridFor(band.rows.size(), networkBlock.width, 2 * networkBlock.height),
                   std::min(128, networkTiles<Radius> * 3), 0, stream>>>(band);
    medianByNetwork<Radius><<<gridFor(band.rows.size(), networkBlock.width, networkBlock.height),
                              std::min(128, networkTiles<Radius> * band.lanes), 0, stream>>>(band);
}

} // namespace

} // namespace texel::cuda

void texel::detail::medianOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    const int radius = filter.reach;
    if (radius == 1 && picksBytes(filter, job.whole))
        return launchSmallSquare<MedianOfNine>(job);
    if (radius > largestNetworkRadius)
        return medianByRanking(filter, job);
    job.forEachBand(
        job.whole, 80.0 * radius * radius,
        [&](const Band& band) { launchNetwork(band, radius, picksBytes(filter, band), job.stream); },
        2 * networkBlock.height);
}
