// Filters as products of matrices of halves, summed in floats.
#pragma once

#include "math/samples.h"
#include <cuda_fp16.h>

namespace texel::cuda::tensor {

/// Of the square blocks that are multiplied.
constexpr int side = 16;

/// Two halves.
using Twin = unsigned;

__device__ __forceinline__ Twin twin(float first, float second) {
    return math::sameBits<Twin>(__floats2half2_rn(first, second));
}

/// A thread's share of 16 x 16 weights, and of 16 x 8 samples.
struct WeightBlock {
    Twin at[4];
};
struct SampleBlock {
    Twin at[2];
};

__device__ __forceinline__ void multiplyAdd(const WeightBlock& a, const SampleBlock& b, float (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b.at[0]), "r"(b.at[1]));
#else
    for (int half = 0; half < 2; ++half)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(a.at[2 * half]), "r"(a.at[2 * half + 1]), "r"(b.at[half]));
#endif
}

/// The instruction deals a matrix out by these two.
struct Place {
    int group = threadIdx.x % 32 / 4;
    int member = threadIdx.x % 4;
};

/// From weight(output, tap), for samples whose taps are member, member + 4, member + 8 and member + 12, which
/// lets four threads fetch neighbours. After a product down, a thread has four outputs side by side.
template <typename Weight>
__device__ __forceinline__ WeightBlock weightsAcross(Weight weight) {
    const Place place;
    const auto two = [&](int outputs, int taps) {
        const int output = place.group / 2 * 4 + place.group % 2 + outputs;
        return twin(weight(output, place.member + taps), weight(output, place.member + taps + 4));
    };
    return {{two(0, 0), two(2, 0), two(0, 8), two(2, 8)}};
}

/// The same in the instruction's own order, for samples that a product across has made.
template <typename Weight>
__device__ __forceinline__ WeightBlock weightsDown(Weight weight) {
    const Place place;
    const auto two = [&](int outputs, int taps) {
        const int output = place.group + outputs;
        return twin(weight(output, 2 * place.member + taps), weight(output, 2 * place.member + taps + 1));
    };
    return {{two(0, 0), two(8, 0), two(0, 8), two(8, 8)}};
}

/// Keeps the tails of a wide kernel, and the darkest light, away from the coarse end of a half.
constexpr float halfGain = 32768;

/// A value as two halves, to 22 bits. They lie side by side, and count as two taps with one weight.
__device__ __forceinline__ Twin split(float value) {
    const float leading = __uint_as_float(__float_as_uint(value) & 0xffffe000);
    return twin(leading, value - leading);
}

/// For eight such taps and eight outputs, from the weights of this thread's two taps.
struct SplitWeights {
    SplitWeights() = default;
    __device__ __forceinline__ SplitWeights(float near, float far) {
        const Twin halves[]{split(near * halfGain), split(far * halfGain)};
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            leading.at[i] = __byte_perm(halves[i], 0, 0x1010);
            rest.at[i] = __byte_perm(halves[i], 0, 0x3232);
            both.at[i] = halves[i];
        }
    }

    __device__ __forceinline__ void addTo(float (&sums)[4], const WeightBlock& taps) const {
        multiplyAdd(taps, rest, sums);
        multiplyAdd(taps, leading, sums);
    }

    SampleBlock leading, rest;
    /// For taps that need no second half, and repeat the first.
    SampleBlock both;
};

} // namespace texel::cuda::tensor
