#pragma once

#include "math/metrics.h"
#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/survey_job.h"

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
    return image.needsNoConversion ? stored : convertToSrgb(image, stored);
}

/// Encoded sRGB multiplied by alpha. The products are rounded, as a fused multiply-subtract would find
/// a difference between equal pixels.
__device__ __forceinline__ Rgba fetchMeasured(const MeasuredSource& image, int x, int y) {
    const Rgba p = fetchSrgb(image, x, y);
    const float alpha = image.source.isData ? 1 : p.a;
    return {__fmul_rn(p.r, alpha), __fmul_rn(p.g, alpha), __fmul_rn(p.b, alpha), p.a};
}

/// A place in the region, which its edge pixels continue, as a place in the images.
__device__ __forceinline__ int clampedTo(int index, int start, int length) {
    return start + min(max(index, 0), length - 1);
}

inline bool isPlain8(const Pair& pair) {
    const auto isPlain = [](const MeasuredSource& image) {
        return image.needsNoConversion && image.source.depth == Depth::U8 && image.source.hasOwnKernels;
    };
    return isPlain(pair.a) && isPlain(pair.b);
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

constexpr int sumThreads = 256;
constexpr int sumRows = 32;

template <typename ErrorOf>
__global__ void __launch_bounds__(sumThreads)
    sumPixels(const __grid_constant__ Pair pair, ErrorOf error, double* sum, int* largest) {
    const int column = blockIdx.x * sumThreads + threadIdx.x;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * sumRows, pair.region.height) : 0;
    float mine = 0;
    float most = 0;
    for (int row = blockIdx.y * sumRows; row < end; ++row) {
        const auto read = [&](const MeasuredSource& image) {
            const Rgba p = fetchSrgb(image, pair.region.x + column, pair.region.y + row);
            return Rgba{__fmul_rn(p.r, image.scale), __fmul_rn(p.g, image.scale), __fmul_rn(p.b, image.scale),
                        __fmul_rn(p.a, image.scale)};
        };
        const float value = error(read(pair.a), read(pair.b));
        mine += value;
        most = fmaxf(most, value);
        if (pair.map)
            store(pair.map, column, row, value);
    }
    addToTotal(sum, mine);
    most = reduceBlock(most, [](float a, float b) { return fmaxf(a, b); });
    // Floats that are not negative are in the order of their bits.
    if (threadIdx.x == 0)
        atomicMax(largest, __float_as_int(most));
}

/// The sum and the largest of `error(a, b)`, which is given straight pixels.
template <typename ErrorOf>
detail::Totals sumOverPixels(SurveyJob& job, ErrorOf error) {
    double* sum = job.zeroed<double>(1);
    int* largest = job.zeroed<int>(1);
    sumPixels<<<gridFor(job.pair.region.size(), sumThreads, sumRows), sumThreads, 0, job.stream>>>(
        job.pair, error, sum, largest);
    return {job.read(sum, 1), math::sameBits<float>(job.read(largest, 1)[0])};
}

} // namespace texel::cuda
