// The way down of a filter that shrinks, on tensor cores. Its edges do not wrap, so its taps lie within the
// image.
#pragma once

#include "runtime/cuda/kernels/pixel_blocks.cuh"
#include "runtime/cuda/kernels/split_reader.cuh"

namespace texel::cuda::tensor {

/// Filters the 32 columns from `left` down to the groupHeight rows that `weights` are for, taking a block of
/// taps every `stride` from `first` on. Calls put(row, column, sum).
template <typename Put>
__device__ __forceinline__ void reduceRows(const Reader<Depth::F32>& reader, int left, detail::Span rows,
                                           const float* weights, int first, int stride, Put put) {
    const Place place;
    float columns[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
        columns[i] = float(left + place.group + 8 * i) + 0.5F;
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

        float4 texels[2][2][4];
#pragma unroll
        for (int i = 0; i < 16; ++i)
            texels[i / 8][i / 4 % 2][i % 4] = reader.fetch(columns[i / 4], float(taps[i % 4]) + 0.5F);
        // Here the pixels are the left factor, as the instruction's narrow side is just groupHeight.
        const SampleBlock right{
            {twin(w[0] * halfGain, w[1] * halfGain), twin(w[2] * halfGain, w[3] * halfGain)}};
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
        const auto of = [&](int c) { return sums[i / 4][c][i % 4] * (1 / halfGain); };
        put(2 * place.member + i % 2, place.group + i / 2 * 8, Rgba{of(0), of(1), of(2), of(3)});
    }
}

template <Depth D>
struct Group {
    Texel<D> at[4];
};

template <Depth D>
__device__ __forceinline__ Group<D> loadGroup(cudaSurfaceObject_t surface, int x, int y) {
    const auto part = [&](int i) {
        return surf2Dread<uint4>(surface, x * int(sizeof(Texel<D>)) + 16 * i, y, cudaBoundaryModeZero);
    };
    if constexpr (D == Depth::U8)
        return math::sameBits<Group<D>>(part(0));
    else
        return math::sameBits<Group<D>>(std::array{part(0), part(1)});
}

/// The same from whole levels, as two halves each, for a `left` that four divides.
template <Depth D, typename Put>
__device__ __forceinline__ void reduceRows(const SplitReader<D>& reader, int left, detail::Span rows,
                                           const float* weights, int first, int stride, Put put) {
    const Place place;
    const int x = left + 4 * place.group;

    // Eight rows.
    struct Slab {
        Group<D> rows[2];
        float weights[2];
    };
    // In this order of the rows, neighbouring threads put theirs in different banks.
    const float* own = weights + place.member * groupHeight + place.group / 2 + place.group % 2 * 4;
    const auto load = [&](Slab& slab, int start) {
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            slab.weights[i] = 0;
            if (start + 4 * i < rows.count - place.member) {
                slab.rows[i] =
                    loadGroup<D>(reader.source.surface, x, rows.first + place.member + start + 4 * i);
                slab.weights[i] = __ldg(own + (start + 4 * i) * groupHeight);
            }
        }
    };
    float sums[2][4][4]{};
    const auto add = [&](const Slab& slab) {
        const SplitWeights w(slab.weights[0], slab.weights[1]);
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            Twin p[4][4];
#pragma unroll
            for (int i = 0; i < 4; ++i)
                reader.decode(slab.rows[i / 2].at[2 * half + i % 2], p[i]);
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                const WeightBlock taps{{p[0][c], p[1][c], p[2][c], p[3][c]}};
                D == Depth::U8&& c == 3 ? multiplyAdd(taps, w.both, sums[half][c])
                                        : w.addTo(sums[half][c], taps);
            }
        }
    };
    // As many as registers allow are on their way at once.
    constexpr int inFlight = D == Depth::U8 ? 2 : 1;
    Slab slabs[inFlight]{};
#pragma unroll 1
    for (int start = first; start < rows.count; start += inFlight == 2       ? stride
                                                         : start % side == 0 ? 8
                                                                             : stride - 8) {
#pragma unroll
        for (int i = 0; i < inFlight; ++i)
            load(slabs[i], start + 8 * i);
#pragma unroll
        for (int i = 0; i < inFlight; ++i)
            if (i == 0 || start + 8 < rows.count)
                add(slabs[i]);
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const auto of = [&](int c) { return sums[i / 4][c][i % 4] * (1 / (halfGain * reader.gain(c))); };
        put(place.member + i % 2 * 4, 4 * place.group + i / 2, Rgba{of(0), of(1), of(2), of(3)});
    }
}

/// What reads for a kernel that may reduce on tensor cores.
template <Depth D, bool InHalves>
using ReaderFor = std::conditional_t<InHalves && D != Depth::F32, SplitReader<D>, Reader<D>>;

} // namespace texel::cuda::tensor
