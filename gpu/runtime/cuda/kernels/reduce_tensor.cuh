// The way down of a filter that shrinks, on tensor cores. Its edges do not wrap, so its taps lie within the
// image.
#pragma once

#include "runtime/cuda/kernels/split_reader.cuh"

namespace texel::cuda::tensor {

/// Four pixels side by side, as they are stored.
template <Depth D>
using Group = std::array<std::conditional_t<D == Depth::U8, unsigned, uint2>, 4>;

template <Depth D>
__device__ __forceinline__ Group<D> loadGroup(cudaSurfaceObject_t surface, int x, int y) {
    const auto part = [&](int i) {
        return surf2Dread<uint4>(surface, x * int(sizeof(Group<D>) / 4) + 16 * i, y, cudaBoundaryModeZero);
    };
    if constexpr (D == Depth::U8)
        return math::sameBits<Group<D>>(part(0));
    else
        return math::sameBits<Group<D>>(std::array{part(0), part(1)});
}

/// Filters the 32 columns from `left`, which four divides, down to the groupHeight rows that `weights` are
/// for. Takes 16 taps every `stride` from `first` on, and calls put(row, column, sum).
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
    const float* own = weights + place.group / 2 + place.group % 2 * 4;
    const auto load = [&](Slab& slab, int start) {
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const int tap = start + place.member + 4 * i;
            slab.rows[i] = loadGroup<D>(reader.source.surface, x, rows.first + min(tap, rows.count - 1));
            slab.weights[i] = tap < rows.count ? __ldg(own + tap * groupHeight) : 0;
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
                reader.decode(slab.rows[i / 2][2 * half + i % 2], p[i]);
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                const WeightBlock taps{{p[0][c], p[1][c], p[2][c], p[3][c]}};
                D == Depth::U8&& c == 3 ? multiplyAdd(taps, w.both, sums[half][c])
                                        : w.addTo(sums[half][c], taps);
            }
        }
    };
    // As many as registers allow are on their way at once.
    constexpr int inFlight = D == Depth::U16 ? 1 : 2;

#pragma unroll 1
    for (int start = first; start < rows.count; start += inFlight == 2       ? stride
                                                         : start % side == 0 ? 8
                                                                             : stride - 8) {
        Slab slabs[inFlight];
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
using ReaderFor = std::conditional_t<InHalves, SplitReader<D>, Reader<D>>;

} // namespace texel::cuda::tensor
