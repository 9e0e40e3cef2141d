#pragma once

#include "runtime/cuda/kernels/tile.cuh"

namespace texel::cuda {

/// The four bytes of a stored pixel, each at the top of a 16-bit half, as those can be compared two at a
/// time. What lies below a byte only breaks ties.
struct Bytes {
    unsigned redAndBlue;
    unsigned greenAndAlpha;

    static __device__ __forceinline__ Bytes of(unsigned pixel) { return {pixel << 8, pixel}; }
    __device__ __forceinline__ unsigned pixel() const {
        return __byte_perm(redAndBlue, greenAndAlpha, 0x7351);
    }
};

__device__ __forceinline__ Bytes lesser(Bytes a, Bytes b) {
    return {__vminu2(a.redAndBlue, b.redAndBlue), __vminu2(a.greenAndAlpha, b.greenAndAlpha)};
}

__device__ __forceinline__ Bytes greater(Bytes a, Bytes b) {
    return {__vmaxu2(a.redAndBlue, b.redAndBlue), __vmaxu2(a.greenAndAlpha, b.greenAndAlpha)};
}

inline bool picksBytes(const detail::Neighbourhood& filter, const Band& band) {
    return filter.picksStored && band.source.depth == Depth::U8;
}

/// Three values of a row, in order.
struct Triple {
    Bytes low, middle, high;

    static __device__ __forceinline__ Triple of(Bytes a, Bytes b, Bytes c) {
        const Bytes least = lesser(a, b);
        const Bytes most = greater(a, b);
        return {lesser(least, c), greater(least, lesser(most, c)), greater(most, c)};
    }
};

constexpr int smallSquareRows = 8;

/// `Pick` chooses from the three rows of a 3 x 3 square. A thread makes a group of pixels in each of its
/// rows.
template <typename Pick>
__global__ void __launch_bounds__(128) smallSquare(const __grid_constant__ Band band) {
    const int group = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * smallSquareRows;
    const Size size = band.source.size;
    if (group * groupWidth >= size.width || top >= size.height)
        return;
    float columns[groupWidth + 2];
#pragma unroll
    for (int i = 0; i < groupWidth + 2; ++i)
        columns[i] = coordinate(group * groupWidth - 1 + i, size.width, band.edge);
    float rows[smallSquareRows + 2];
#pragma unroll
    for (int i = 0; i < smallSquareRows + 2; ++i)
        rows[i] = coordinate(top - 1 + i, size.height, band.edge);
    Triple triples[smallSquareRows + 2][groupWidth];
#pragma unroll
    for (int y = 0; y < smallSquareRows + 2; ++y) {
        Bytes row[groupWidth + 2];
#pragma unroll
        for (int i = 0; i < groupWidth + 2; ++i)
            row[i] = Bytes::of(tex2D<unsigned>(band.source.texture, columns[i], rows[y]));
#pragma unroll
        for (int i = 0; i < groupWidth; ++i)
            triples[y][i] = Triple::of(row[i], row[i + 1], row[i + 2]);
        const auto at = [&](int i) {
            return Pick()(triples[y - 2][i], triples[y - 1][i], triples[y][i]).pixel();
        };
        if (y >= 2 && top + y - 2 < size.height)
            store(band.target.surface, group, top + y - 2, uint4{at(0), at(1), at(2), at(3)});
    }
}

template <typename Pick>
void launchSmallSquare(const FilterJob& job) {
    const dim3 block(16, 8);
    smallSquare<Pick><<<gridFor(job.whole.target.size, block.x * groupWidth, block.y * smallSquareRows),
                        block, 0, job.stream>>>(job.whole);
}

} // namespace texel::cuda
