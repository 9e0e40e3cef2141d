#pragma once

#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/kernels/metric_kernels.h"

// What the metric kernels share.
namespace texel::cuda {

struct FastMaths {
    static __device__ __forceinline__ float pow(float base, float exponent) { return __powf(base, exponent); }
    static __device__ __forceinline__ float sqrt(float value) { return sqrtf(value); }
};

/// Out of line: it is the rare case, and kernels unroll many fetches.
inline __device__ __noinline__ Rgba convertToSrgb(const MeasuredSource& image, Rgba p) {
    const Curve& curve = image.source.curve;
    p = {toLinear(curve, 0, p.r), toLinear(curve, 1, p.g), toLinear(curve, 2, p.b), p.a};
    p = image.toSrgb(image.premultiplied ? math::unpremultiply(p) : p);
    return {math::encodeSrgb<FastMaths>(p.r), math::encodeSrgb<FastMaths>(p.g),
            math::encodeSrgb<FastMaths>(p.b), p.a};
}

__device__ __forceinline__ Rgba fetchSrgb(const MeasuredSource& image, int x, int y) {
    const Rgba stored = fetchStored(image.source, x, y);
    return image.isSrgb ? stored : convertToSrgb(image, stored);
}

/// Encoded sRGB multiplied by alpha. The products are rounded, as a fused multiply-subtract would find
/// a difference between equal pixels.
__device__ __forceinline__ Rgba fetchMeasured(const MeasuredSource& image, int x, int y) {
    const Rgba p = fetchSrgb(image, x, y);
    return {__fmul_rn(p.r, p.a), __fmul_rn(p.g, p.a), __fmul_rn(p.b, p.a), p.a};
}

/// A place in the region, which its edge pixels continue, as a place in the images.
__device__ __forceinline__ int clampedTo(int index, int start, int length) {
    return start + min(max(index, 0), length - 1);
}

inline bool isPlain8(const Pair& pair) {
    return pair.a.isSrgb && pair.b.isSrgb && pair.a.source.depth == Depth::U8 &&
           pair.b.source.depth == Depth::U8;
}

/// Every thread of a one-dimensional block calls it, and thread 0 gets the result.
template <typename Value, typename Combine>
__device__ Value reduceBlock(Value value, Combine combine) {
    __shared__ Value ofWarps[32];
    for (int distance = 16; distance > 0; distance /= 2)
        value = combine(value, __shfl_down_sync(~0U, value, distance));
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        ofWarps[threadIdx.x / 32] = value;
    __syncthreads();
    for (unsigned warp = 1; threadIdx.x == 0 && warp < blockDim.x / 32; ++warp)
        value = combine(value, ofWarps[warp]);
    return value;
}

__device__ inline void addToTotal(double* total, float value) {
    const float sum = reduceBlock(value, [](float a, float b) { return a + b; });
    if (threadIdx.x == 0 && sum != 0)
        atomicAdd(total, double(sum));
}

} // namespace texel::cuda
