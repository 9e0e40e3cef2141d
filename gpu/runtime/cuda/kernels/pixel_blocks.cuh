// Blocks of 16 x 16 working pixels on tensor cores, for results of 8 bits.
#pragma once

#include "runtime/cuda/kernels/pixels.cuh"
#include "runtime/cuda/kernels/tensor.cuh"

namespace texel::cuda::tensor {

/// A thread's share of a block of pixels: each channel, in two halves of the block.
struct PixelBlock {
    SampleBlock at[4][2];
};

/// From the texels of rows group and group + 8, in the order that weightsAcross() describes.
template <Depth D>
__device__ __forceinline__ PixelBlock decoded(const Reader<D>& reader, const Texel<D> (&texels)[2][4]) {
    PixelBlock block;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const Rgba p = reader.decode(texels[i / 2][i % 2 * 2]);
        const Rgba q = reader.decode(texels[i / 2][i % 2 * 2 + 1]);
        const Twin channels[]{twin(p.r, q.r), twin(p.g, q.g), twin(p.b, q.b), twin(p.a, q.a)};
#pragma unroll
        for (int c = 0; c < 4; ++c)
            block.at[c][i / 2].at[i % 2] = channels[c];
    }
    return block;
}

/// The sums come out transposed, which is how the second product takes them.
template <int Window>
__device__ __forceinline__ PixelBlock filteredAcross(const WeightBlock (&weights)[Window],
                                                     const PixelBlock* source) {
    PixelBlock result;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        float sums[4]{};
#pragma unroll
        for (int block = 0; block < Window; ++block)
            multiplyAdd(weights[block], source[block].at[i / 2][i % 2], sums);
        result.at[i / 2][0].at[i % 2] = twin(sums[0], sums[1]);
        result.at[i / 2][1].at[i % 2] = twin(sums[2], sums[3]);
    }
    return result;
}

/// Four 8-bit pixels from `x` on, in rows `y` and `y + 8`.
__device__ __forceinline__ void storeBlock(const KernelOutput& target, int x, int y,
                                           const unsigned (&pixels)[2][4]) {
#pragma unroll
    for (int i = 0; i < 2; ++i)
        if (x < target.size.width && y + 8 * i < target.size.height)
            store(target.surface, x / 4, y + 8 * i,
                  uint4{pixels[i][0], pixels[i][1], pixels[i][2], pixels[i][3]});
}

/// Ends with storeBlock(). The sums are `scale` times too small.
template <int Window>
__device__ __forceinline__ void filterDown(const WeightBlock (&weights)[Window],
                                           const PixelBlock (&source)[Window], float scale,
                                           const KernelOutput& target, int x, int y) {
    unsigned pixels[2][4];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        float sums[4][4]{};
#pragma unroll
        for (int i = 0; i < 4 * Window; ++i)
            multiplyAdd(weights[i / 4], source[i / 4].at[i % 4][half], sums[i % 4]);
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            Rgba p = math::unpremultiply({sums[0][i], sums[1][i], sums[2][i], sums[3][i]});
            p.a *= scale;
            pixels[i / 2][2 * half + i % 2] = levelsOf<Depth::U8>(target.levels, p);
        }
    }
    storeBlock(target, x, y, pixels);
}

/// Filters the 32 columns from `left` down to the groupHeight rows that `weights` are for, taking a block of
/// taps every `stride` from `first` on. Calls put(row, column, sum).
template <Depth D, typename Put>
__device__ __forceinline__ void reduceRows(const Reader<D>& reader, Size size, int left, detail::Span rows,
                                           const float* weights, int first, int stride, Put put) {
    // Keeps the tails of a wide kernel away from the coarse end of a half.
    constexpr float gain = 32768;
    const Place place;
    float columns[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
        columns[i] = coordinate(left + place.group + 8 * i, size.width, Edge::Wrap);
    const bool isInside = rows.first >= 0 && rows.first + rows.count <= size.height;
    float sums[2][4][4]{};
#pragma unroll 1
    for (int start = first; start < rows.count; start += stride) {
        int taps[4];
        float w[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const int tap = start + place.member + 4 * i;
            w[i] = tap < rows.count ? __ldg(weights + tap * groupHeight + place.group) : 0;
            taps[i] = rows.first + min(tap, rows.count - 1);
        }
        if (!isInside) {
#pragma unroll
            for (int& tap : taps)
                tap = math::floorModulo(tap, size.height);
        }
        Texel<D> texels[2][2][4];
#pragma unroll
        for (int i = 0; i < 16; ++i)
            texels[i / 8][i / 4 % 2][i % 4] = reader.fetch(columns[i / 4], float(taps[i % 4]) + 0.5F);
        // Here the pixels are the left factor, as the instruction's narrow side is just groupHeight.
        const SampleBlock right{{twin(w[0] * gain, w[1] * gain), twin(w[2] * gain, w[3] * gain)}};
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const PixelBlock block = decoded(reader, texels[half]);
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                const auto& [near, far] = block.at[c];
                multiplyAdd({{near.at[0], far.at[0], near.at[1], far.at[1]}}, right, sums[half][c]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const auto of = [&](int c) { return sums[i / 4][c][i % 4] * (1 / gain); };
        put(2 * place.member + i % 2, place.group + i / 2 * 8, Rgba{of(0), of(1), of(2), of(3)});
    }
}

} // namespace texel::cuda::tensor
