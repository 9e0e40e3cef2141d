#pragma once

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
    p = image.toSrgb(image.premultiplied ? math::scaleColor(p, 1 / math::lightAlpha(p)) : p);
    return {math::encodeSrgb<FastMaths>(p.r), math::encodeSrgb<FastMaths>(p.g),
            math::encodeSrgb<FastMaths>(p.b), p.a};
}

__device__ __forceinline__ Rgba fetchSrgb(const MeasuredSource& image, int x, int y) {
    const Rgba stored = fetchStored(image.source, x, y);
    return image.needsNoConversion ? stored : convertToSrgb(image, stored);
}

/// Encoded sRGB multiplied by alpha. The products are rounded, as a fused multiply-subtract would find
/// a difference between equal pixels.
__device__ __forceinline__ Rgba measuredOf(const MeasuredSource& image, Rgba stored) {
    const Rgba p = image.needsNoConversion ? stored : convertToSrgb(image, stored);
    const float alpha = image.source.isData ? 1 : image.premultiplied ? math::lightAlpha(p) : p.a;
    return {__fmul_rn(p.r, alpha), __fmul_rn(p.g, alpha), __fmul_rn(p.b, alpha), p.a};
}

__device__ __forceinline__ Rgba fetchMeasured(const MeasuredSource& image, int x, int y) {
    return measuredOf(image, fetchStored(image.source, x, y));
}

/// The bits of an array's element, in words.
__device__ __forceinline__ uint4 fetchWords(const KernelInput& source, bool holdsFloats, int element, int y) {
    const float u = float(element) + 0.5F;
    const float v = float(y) + 0.5F;
    return holdsFloats ? math::sameBits<uint4>(tex2D<float4>(source.texture, u, v))
                       : tex2D<uint4>(source.texture, u, v);
}

__device__ __forceinline__ std::uint64_t packedSample(uint4 words, int sampleBytes, int channel) {
    const unsigned all[]{words.x, words.y, words.z, words.w};
    return sampleBytes == 1   ? words.x >> 8 * channel & 255
           : sampleBytes == 2 ? all[channel / 2] >> 16 * (channel % 2) & 65535
                              : all[channel];
}

__device__ __forceinline__ std::uint64_t looseSample(uint4 words, int sampleBytes) {
    return words.x | (sampleBytes == 8 ? std::uint64_t(words.y) << 32 : 0);
}

__device__ inline math::Samples fetchSamples(const KernelInput& source, int x, int y) {
    const bool holdsFloats = source.depth == Depth::F32 && (source.isPacked || source.channels == 1);
    const uint4 first = fetchWords(source, holdsFloats, source.isPacked ? x : x * source.channels, y);
    math::Samples samples{};
#pragma unroll
    for (int c = 0; c < 4; ++c) {
        if (source.isPacked)
            samples.bits[c] = packedSample(first, source.sampleBytes, c);
        else if (c < source.channels)
            samples.bits[c] = looseSample(
                c == 0 ? first : fetchWords(source, false, x * source.channels + c, y), source.sampleBytes);
    }
    return samples;
}

/// A bit for each lane that counts, at a place in the images.
__device__ __forceinline__ unsigned countedLanes(const Pair& pair, int x, int y) {
    return pair.counted ? tex2D<unsigned>(pair.counted, float(x) + 0.5F, float(y) + 0.5F) & 15 : 15;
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

/// Keeps the largest of the doubles that it is given, in memory that starts as zeros.
struct Maximum {
    /// In the order of the doubles.
    unsigned long long key;

    __device__ static Maximum of(double value) {
        const auto bits = math::sameBits<unsigned long long>(value);
        return {bits >> 63 != 0 ? ~bits : bits | 1ULL << 63};
    }
    __device__ void offer(double value) { atomicMax(&key, of(value).key); }

    double value() const {
        return key == 0 ? -INFINITY : math::sameBits<double>(key >> 63 != 0 ? key & ~(1ULL << 63) : ~key);
    }
};

/// Every thread of the block calls these.
__device__ inline void addExactly(double* total, double value) {
    const double sum = reduceBlock(value, [](double a, double b) { return a + b; });
    if (threadIdx.x == 0 && sum != 0)
        atomicAdd(total, sum);
}

__device__ inline void offerTo(Maximum* maximum, double value) {
    const double most = reduceBlock(value, [](double a, double b) { return fmax(a, b); });
    if (threadIdx.x == 0)
        maximum->offer(most);
}

constexpr int sumThreads = 256;
constexpr int sumRows = 32;

template <typename ErrorOf>
__global__ void __launch_bounds__(sumThreads) sumSamples(const __grid_constant__ Pair pair, ErrorOf error,
                                                         unsigned lanes, double* sum, Maximum* largest) {
    const int column = blockIdx.x * sumThreads + threadIdx.x;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * sumRows, pair.region.height) : 0;
    double mine = 0;
    double most = 0;
    for (int row = blockIdx.y * sumRows; row < end; ++row) {
        const math::Samples a = fetchSamples(pair.a.source, pair.region.x + column, pair.region.y + row);
        const math::Samples b = fetchSamples(pair.b.source, pair.region.x + column, pair.region.y + row);
        const unsigned counted = lanes & countedLanes(pair, pair.region.x + column, pair.region.y + row);
        for (int lane = 0; lane < 4; ++lane) {
            if ((counted >> lane & 1) == 0)
                continue;
            const double value = error(pair.a.numbers.lane(a, lane),
                                       math::laneDifference(pair.a.numbers, a, pair.b.numbers, b, lane));
            mine += value;
            most = fmax(most, value);
        }
    }
    addExactly(sum, mine);
    offerTo(largest, most);
}

/// The sum and the largest of `error(a, b - a)`, over the lanes that have a bit in `lanes`.
template <typename ErrorOf>
detail::Totals sumOverSamples(SurveyJob& job, ErrorOf error, unsigned lanes) {
    double* sum = job.zeroed<double>(1);
    Maximum* largest = job.zeroed<Maximum>(1);
    sumSamples<<<gridFor(job.pair.region.size(), sumThreads, sumRows), sumThreads, 0, job.stream>>>(
        job.pair, error, lanes, sum, largest);
    return {job.read(sum, 1), job.read(largest, 1)[0].value()};
}

template <typename ErrorOf>
__global__ void __launch_bounds__(sumThreads)
    sumPixels(const __grid_constant__ Pair pair, ErrorOf errorOf, double* sum) {
    const int column = blockIdx.x * sumThreads + threadIdx.x;
    const int x = pair.region.x + column;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * sumRows, pair.region.height) : 0;
    float mine = 0;
    for (int row = blockIdx.y * sumRows; row < end; ++row) {
        const float error = errorOf(fetchMeasured(pair.a, x, pair.region.y + row),
                                    fetchMeasured(pair.b, x, pair.region.y + row));
        mine += error;
        if (pair.map)
            store(pair.map, column, row, error);
    }
    addToTotal(sum, mine);
}

/// The sum of an error that each pixel has by itself, which it also maps.
template <typename ErrorOf>
double sumOverPixels(SurveyJob& job, ErrorOf errorOf) {
    double* sum = job.zeroed<double>(1);
    sumPixels<<<gridFor(job.pair.region.size(), sumThreads, sumRows), sumThreads, 0, job.stream>>>(
        job.pair, errorOf, sum);
    return job.read(sum, 1)[0];
}

} // namespace texel::cuda
