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

} // namespace texel::cuda::tensor
