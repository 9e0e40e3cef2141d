#include "metrics/pixel_errors/pixel_errors.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

constexpr int block = detail::PixelErrorSurvey::block;
constexpr int errorThreads = 256;

struct ErrorTotals {
    double squaredError;
    unsigned long long differing;
    unsigned long long nonFinite;
    float maxError;
    int transparent;
    float farthest;
    unsigned long long countedPixels;
    unsigned long long countedSamples;
};

/// A block's worst error as the high word, and below it the complement of that pixel's place in the
/// block, so that the largest key is the first of the worst.
using WorstKey = unsigned long long;

__device__ void addTotals(const ErrorTotals& mine, ErrorTotals* totals) {
    addToTotal(&totals->squaredError, float(mine.squaredError));
    const auto counts =
        reduceBlock(mine.differing | mine.nonFinite << 32, [](auto a, auto b) { return a + b; });
    const float largest = reduceBlock(mine.maxError, [](float a, float b) { return fmaxf(a, b); });
    const int transparent = __syncthreads_or(mine.transparent);

    if (threadIdx.x != 0)
        return;
    if (counts != 0) {
        atomicAdd(&totals->differing, counts & 0xffffffff);
        // Floats that are not negative are in the order of their bits.
        atomicMax(reinterpret_cast<int*>(&totals->maxError), __float_as_int(largest));
    }
    if (counts >> 32 != 0)
        atomicAdd(&totals->nonFinite, counts >> 32);
    if (transparent)
        atomicOr(&totals->transparent, 1);
}

/// What the kernel for 8 bits has no need of.
__device__ void addCoverage(const ErrorTotals& mine, ErrorTotals* totals) {
    const auto counts =
        reduceBlock(mine.countedPixels | mine.countedSamples << 32, [](auto a, auto b) { return a + b; });
    const float farthest = reduceBlock(mine.farthest, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x != 0)
        return;
    atomicMax(reinterpret_cast<int*>(&totals->farthest), __float_as_int(farthest));
    if (counts != 0) {
        atomicAdd(&totals->countedPixels, counts & 0xffffffff);
        atomicAdd(&totals->countedSamples, counts >> 32);
    }
}

__device__ unsigned nonFiniteChannels(const KernelInput& source, int x, int y) {
    return source.isFloat ? math::nonFiniteKinds(fetchRaw(source, x, y)) : 0;
}

/// Out of line, as most pairs do not need it.
__device__ __noinline__ bool storedPixelsDiffer(const Pair& pair, int x, int y) {
    return math::samplesDiffer(pair.a.numbers, pair.a.premultiplied, fetchSamples(pair.a.source, x, y),
                               fetchSamples(pair.b.source, x, y));
}

__device__ float fromMiddle(Rgba p) {
    return fabsf(math::worstChannel(p - Rgba{0.5F, 0.5F, 0.5F, 0.5F}));
}

/// These two add a pixel to a thread's totals, and give what the map shows of it.
__device__ __forceinline__ float addPicturePixel(const Pair& pair, int x, int y, ErrorTotals& mine,
                                                 float& squaredError) {
    const Rgba a = fetchMeasured(pair.a, x, y);
    const Rgba b = fetchMeasured(pair.b, x, y);
    const auto counted = [&](float error) { return fabsf(error) > pair.noiseFloor ? error : 0; };
    const Rgba d{counted(b.r - a.r), counted(b.g - a.g), counted(b.b - a.b), counted(b.a - a.a)};
    float error = math::worstChannel(d);
    if (error == 0 && pair.needsStoredCheck && storedPixelsDiffer(pair, x, y))
        error = math::leastError;
    squaredError += d.r * d.r + d.g * d.g + d.b * d.b + d.a * d.a;
    mine.maxError = fmaxf(mine.maxError, fabsf(error));
    mine.transparent |= a.a < 1 || b.a < 1;
    mine.farthest = fmaxf(mine.farthest, fmaxf(fromMiddle(a), fromMiddle(b)));
    if (nonFiniteChannels(pair.a.source, x, y) == nonFiniteChannels(pair.b.source, x, y))
        return error;
    ++mine.nonFinite;
    return INFINITY;
}

__device__ __forceinline__ float addDataPixel(const Pair& pair, int x, int y, ErrorTotals& mine,
                                              float& squaredError) {
    if (countedLanes(pair, x, y) == 0)
        return 0;
    const math::NumberErrors errors =
        math::compareNumbers(pair.a.numbers, fetchSamples(pair.a.source, x, y), pair.b.numbers,
                             fetchSamples(pair.b.source, x, y), pair.unit);
    squaredError += errors.squared;
    mine.maxError = fmaxf(mine.maxError, fabsf(errors.worst));
    mine.farthest = fmaxf(mine.farthest, errors.farthest);
    mine.nonFinite += errors.shown == INFINITY;
    mine.countedPixels += errors.counted > 0;
    mine.countedSamples += errors.counted;
    return errors.shown;
}

template <bool IsData>
__global__ void __launch_bounds__(errorThreads)
    errors(const __grid_constant__ Pair pair, ErrorTotals* totals, WorstKey* worst, bool mapIsSigned) {
    ErrorTotals mine{};
    float squaredError = 0;
    WorstKey key = 0;
    for (unsigned place = threadIdx.x; place < block * block; place += errorThreads) {
        const int column = blockIdx.x * block + place % block;
        const int row = blockIdx.y * block + place / block;
        if (column >= pair.region.width || row >= pair.region.height)
            continue;
        const int x = pair.region.x + column;
        const int y = pair.region.y + row;
        const float error = IsData ? addDataPixel(pair, x, y, mine, squaredError)
                                   : addPicturePixel(pair, x, y, mine, squaredError);
        mine.differing += error != 0;
        key = max(key, WorstKey(__float_as_uint(fabsf(error))) << 32 | ~place);
        if (pair.map)
            store(pair.map, column, row, mapIsSigned ? error : fabsf(error));
    }
    mine.squaredError = squaredError;
    addTotals(mine, totals);
    addCoverage(mine, totals);
    if (!worst)
        return;
    key = reduceBlock(key, [](WorstKey a, WorstKey b) { return max(a, b); });
    if (threadIdx.x == 0)
        worst[blockIdx.y * gridDim.x + blockIdx.x] = key;
}

constexpr int plainRows = 128;

/// The totals alone for two 8-bit sRGB images, in whole numbers, at the speed of reading them.
__global__ void __launch_bounds__(errorThreads)
    errors8(const __grid_constant__ Pair pair, ErrorTotals* totals) {
    constexpr int batch = 8;
    constexpr int rowStep = errorThreads / block;
    const int column = blockIdx.x * block + threadIdx.x % block;
    const float u = float(pair.region.x + column) + 0.5F;
    float squared = 0;
    float largest = 0;
    unsigned differing = 0;
    unsigned opaque = ~0U;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * plainRows, pair.region.height) : 0;
    for (int row = blockIdx.y * plainRows + threadIdx.x / block; row < end; row += batch * rowStep) {
        unsigned a[batch];
        unsigned b[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            const float v = float(pair.region.y + row) + (0.5F + i * rowStep);
            a[i] = tex2D<unsigned>(pair.a.source.texture, u, v);
            b[i] = tex2D<unsigned>(pair.b.source.texture, u, v);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            const bool inside = row + i * rowStep < end;
            const unsigned first = inside ? a[i] : ~0U;
            const unsigned second = inside ? b[i] : ~0U;
            float worst = 0;
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                // Alpha's place takes 255, so that all four channels are in units of 1 / 255^2.
                const auto level = [&](unsigned p) {
                    return int((c == 3 ? 255 : __byte_perm(p, 0, 0x4440 + c)) * (p >> 24));
                };
                const auto error = float(level(first) - level(second));
                squared += error * error;
                worst = fmaxf(worst, fabsf(error));
            }
            largest = fmaxf(largest, worst);
            differing += worst > 0;
            opaque &= first & second;
        }
    }
    constexpr float white = 255 * 255;
    addTotals({squared * (1 / (white * white)), differing, 0, largest / white, opaque >> 24 != 255}, totals);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::pixelErrorsOnCuda(cuda::SurveyJob& job, bool namesPlaces,
                                                       bool mapIsSigned) {
    using namespace cuda;
    const Rect region = job.pair.region;
    const dim3 grid = gridFor(region.size(), block, block);
    const std::size_t blocks = namesPlaces ? std::size_t(grid.x) * grid.y : 0;
    ErrorTotals* totals = job.zeroed<ErrorTotals>(1);
    WorstKey* keys = namesPlaces ? job.zeroed<WorstKey>(blocks) : nullptr;
    if (isPlain8(job.pair) && !keys && !job.pair.map)
        errors8<<<gridFor(region.size(), block, plainRows), errorThreads, 0, job.stream>>>(job.pair, totals);
    else
        (job.pair.a.source.isData ? errors<true> : errors<false>)<<<grid, errorThreads, 0, job.stream>>>(
            job.pair, totals, keys, mapIsSigned);

    const ErrorTotals all = job.read(totals, 1)[0];
    Totals found{{all.squaredError, double(all.differing), double(all.nonFinite), double(all.transparent),
                  double(all.countedPixels), double(all.countedSamples)},
                 all.maxError,
                 {},
                 {all.farthest}};
    const std::vector<WorstKey> worst = keys ? job.read(keys, blocks) : std::vector<WorstKey>();
    for (std::size_t i = 0; i < worst.size(); ++i) {
        const int place = int(~unsigned(worst[i]));
        if (const auto error = math::sameBits<float>(unsigned(worst[i] >> 32)); error > 0)
            found.places.push_back({{region.x + int(i % grid.x) * block + place % block,
                                     region.y + int(i / grid.x) * block + place / block},
                                    error});
    }
    return found;
}
