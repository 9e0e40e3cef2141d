// FLIP in one kernel, for the usual filters and images. Its filtered rows never leave the multiprocessor.
#pragma once

#include "metrics/flip/flip_maths.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

/// That of the usual 67 pixels per degree. Narrower filters are filled up with zeros.
constexpr int fusedRadius = 10;
constexpr int fusedThreads = 128;
/// As many as leave room for two blocks in 64 KB.
constexpr int fusedRows = 7;
constexpr int fusedColumns = fusedThreads - 2 * fusedRadius;
/// Outputs side by side that a thread makes.
constexpr int fusedRun = 6;

/// For the colours, and for the features.
struct FusedWeights {
    Rgba across[2][2 * fusedRadius + 1];
    Rgba down[2][2 * fusedRadius + 1];
};

/// For HDR-FLIP: this round's exposure, and the strip's largest errors so far.
struct FlipRound {
    math::ColorMatrix exposure;
    float* largest;
    bool isFirst;
    bool isLast;
    /// What lies behind transparency.
    float ground;

    /// What the pixel adds to the sum. `index` is its place in the strip.
    __device__ __forceinline__ float record(const Pair& pair, const Rgba (&sums)[4], int index, int x,
                                            int y) const {
        const auto& [a, edgesA, b, edgesB] = sums;
        const float colors[2][4]{{a.r, a.g, a.b, a.a}, {b.r, b.g, b.b, b.a}};
        const float features[2][4]{{edgesA.r, edgesA.g, edgesA.b, edgesA.a},
                                   {edgesB.r, edgesB.g, edgesB.b, edgesB.a}};
        float error = math::flipError<FastMaths>(colors, features);
        if (!isFirst)
            error = fmaxf(error, largest[index]);
        if (!isLast) {
            largest[index] = error;
            return 0;
        }
        if (countedLanes(pair, pair.region.x + x, pair.region.y + y) == 0)
            error = 0;
        if (pair.map)
            store(pair.map, x, y, error);
        return error;
    }
};

/// 8-bit sRGB for LDR-FLIP, or RGBA floats for HDR-FLIP.
template <Depth D>
__device__ __forceinline__ Rgba opponentsOf(Texel<D> texel, const FlipRound& round) {
    if constexpr (D == Depth::U8) {
        const float scale = float(texel >> 24) * (1.0F / (255 * 255));
        const float behind = round.ground - round.ground * 255 * scale;
        const auto light = [&](int shift) {
            return math::decodeSrgb<FastMaths>(float(texel >> shift & 255) * scale + behind);
        };
        return math::flipOpponents({light(0), light(8), light(16), 1});
    } else {
        const Rgba p = round.exposure(
            math::overGround(math::finitePart({texel.x, texel.y, texel.z, texel.w}), round.ground));
        return math::flipOpponents(
            {math::flipToneMap(p.r), math::flipToneMap(p.g), math::flipToneMap(p.b), 1});
    }
}

/// Adds the pixel at `position`, counted from the radius before the first sum, to the sums that it reaches.
template <int Count>
__device__ __forceinline__ void spread(Rgba pixel, int position, const Rgba* weights, Rgba (&sums)[Count]) {
#pragma unroll
    for (int i = 0; i < Count; ++i)
        if (const int tap = position - i; tap >= 0 && tap <= 2 * fusedRadius)
            sums[i] = sums[i] + pixel * weights[tap];
}

/// Down with a thread to a column, and then across from shared memory, for one image after the other.
template <Depth D>
__global__ void __launch_bounds__(fusedThreads, 3)
    fusedFlip(const __grid_constant__ Pair pair, const __grid_constant__ FusedWeights weights,
              const __grid_constant__ FlipRound round, int stripTop, int stripHeight, double* total) {
    __shared__ Rgba filtered[2][fusedRows][fusedThreads + 1];
    static_assert(sizeof filtered <= mostSharedBytes);
    constexpr int rowsRead = fusedRows + 2 * fusedRadius;
    constexpr int ahead = D == Depth::U8 ? 12 : 5;
    const Rect& region = pair.region;
    const int left = blockIdx.x * fusedColumns;
    const int top = blockIdx.y * fusedRows;
    const float u = float(clampedTo(left - fusedRadius + threadIdx.x, region.x, region.width)) + 0.5F;
    const int row = threadIdx.x % fusedRows;
    const int start = min(int(threadIdx.x) / fusedRows * fusedRun, fusedColumns - fusedRun);

    Rgba sums[4][fusedRun]{};
#pragma unroll 1
    for (int image = 0; image < 2; ++image) {
        const cudaTextureObject_t texture = image == 0 ? pair.a.source.texture : pair.b.source.texture;
        Texel<D> texels[rowsRead];
        Rgba down[2][fusedRows]{};
#pragma unroll
        for (int i = -ahead; i < rowsRead; ++i) {
            if (i + ahead < rowsRead)
                texels[i + ahead] = tex2D<Texel<D>>(
                    texture, u,
                    float(clampedTo(stripTop + top - fusedRadius + i + ahead, region.y, region.height)) +
                        0.5F);
            if (i < 0)
                continue;
            const Rgba p = opponentsOf<D>(texels[i], round);
            spread(p, i, weights.down[0], down[0]);
            spread({p.r, p.r, p.r, p.r}, i, weights.down[1], down[1]);
            if (const int done = i - 2 * fusedRadius; done >= 0) {
                filtered[0][done][threadIdx.x] = down[0][done];
                filtered[1][done][threadIdx.x] = down[1][done];
            }
        }
        __syncthreads();
#pragma unroll
        for (int plane = 0; plane < 2; ++plane) {
#pragma unroll
            for (int i = 0; i < fusedRun; ++i) {
                sums[plane][i] = sums[2 + plane][i];
                sums[2 + plane][i] = {};
            }
#pragma unroll
            for (int i = 0; i < fusedRun + 2 * fusedRadius; ++i)
                spread(filtered[plane][row][start + i], i, weights.across[plane], sums[2 + plane]);
        }
        __syncthreads();
    }

    float sum = 0;
    const int y = top + row;
#pragma unroll
    for (int i = 0; i < fusedRun; ++i)
        if (const int x = left + start + i;
            x < region.width && y < stripHeight && threadIdx.x < fusedColumns / fusedRun * fusedRows)
            sum += round.record(pair, {sums[0][i], sums[1][i], sums[2][i], sums[3][i]}, y * region.width + x,
                                x, stripTop + y);
    addToTotal(total, sum);
}

} // namespace texel::cuda
