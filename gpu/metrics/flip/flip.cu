#include "metrics/flip/flip.h"
#include "metrics/flip/flip_maths.h"
#include "runtime/cuda/kernels/metrics.cuh"

#include <algorithm>

// The radius follows the viewing distance, so the two directions are kernels of their own.
namespace texel::cuda {
namespace {

constexpr int threads = 128;
/// Colour and features of one image, then of the other.
constexpr int planes = 4;
constexpr int rowsPerThread = 4;

/// FLIP goes through the image in strips, with its horizontally filtered rows in `scratch`.
struct FlipWork {
    int radius;
    /// Colour across, colour down, feature across, feature down: each 2 * radius + 1 long.
    const Rgba* weights;
    Rgba* scratch;
    /// For HDR-FLIP: this round's exposure, and the strip's largest errors so far.
    math::ColorMatrix exposure;
    float* largest;
    bool isFirst;
    bool isLast;
};

int stripHeight(Size region) {
    constexpr int stripPixels = 4 << 20;
    return std::min(std::clamp(stripPixels / region.width, 32, 16384), region.height);
}

__device__ __forceinline__ Rgba* scratchRow(const FlipWork& work, int width, int row, int plane) {
    return work.scratch + (std::size_t(row) * planes + plane) * width;
}

/// Scratch row 0 is `radius` rows above the strip's `top`.
template <bool IsHdr>
__global__ void __launch_bounds__(threads)
    filterAcross(const __grid_constant__ Pair pair, FlipWork work, int top) {
    extern __shared__ Rgba opponents[];
    const Rect& region = pair.region;
    const int taps = 2 * work.radius + 1;
    const int span = threads + taps - 1;
    const int y = clampedTo(top - work.radius + blockIdx.y, region.y, region.height);
    for (int i = threadIdx.x; i < 2 * span; i += threads) {
        const int x =
            clampedTo(blockIdx.x * threads - work.radius + (i < span ? i : i - span), region.x, region.width);
        const MeasuredSource& image = i < span ? pair.a : pair.b;
        const Rgba p = IsHdr ? work.exposure(fetchStored(image.source, x, y)) : fetchMeasured(image, x, y);
        const auto light = [](float value) {
            return IsHdr ? math::flipToneMap(value) : math::decodeSrgb<FastMaths>(__saturatef(value));
        };
        opponents[i] = math::flipOpponents({light(p.r), light(p.g), light(p.b), 1});
    }
    __syncthreads();

    const int column = blockIdx.x * threads + threadIdx.x;
    if (column >= region.width)
        return;
    Rgba sums[planes]{};
#pragma unroll 3
    for (int tap = 0; tap < taps; ++tap) {
        const Rgba color = work.weights[tap];
        const Rgba feature = work.weights[2 * taps + tap];
#pragma unroll
        for (int image = 0; image < 2; ++image) {
            const Rgba p = opponents[image * span + threadIdx.x + tap];
            sums[2 * image] = sums[2 * image] + p * color;
            sums[2 * image + 1] = sums[2 * image + 1] + feature * p.r;
        }
    }
#pragma unroll
    for (int plane = 0; plane < planes; ++plane)
        scratchRow(work, region.width, blockIdx.y, plane)[column] = sums[plane];
}

__global__ void __launch_bounds__(threads)
    filterDown(const __grid_constant__ Pair pair, FlipWork work, int top, int height, double* total) {
    const int width = pair.region.width;
    const int taps = 2 * work.radius + 1;
    // A block's warps are stacked, so that they read the same rows while those are in the cache.
    const int column = blockIdx.x * 32 + threadIdx.x % 32;
    const int first = (blockIdx.y * (threads / 32) + threadIdx.x / 32) * rowsPerThread;
    const int rows = column < width ? min(rowsPerThread, height - first) : 0;
    Rgba sums[rowsPerThread][planes]{};
    for (int row = 0; rows > 0 && row < rows + taps - 1; ++row) {
        Rgba values[planes];
#pragma unroll
        for (int plane = 0; plane < planes; ++plane)
            values[plane] = scratchRow(work, width, first + row, plane)[column];
#pragma unroll
        for (int i = 0; i < rowsPerThread; ++i) {
            if (const int tap = row - i; tap >= 0 && tap < taps) {
                const Rgba weights[]{work.weights[taps + tap], work.weights[3 * taps + tap]};
#pragma unroll
                for (int plane = 0; plane < planes; ++plane)
                    sums[i][plane] = sums[i][plane] + values[plane] * weights[plane % 2];
            }
        }
    }
    float sum = 0;
#pragma unroll
    for (int i = 0; i < rowsPerThread; ++i) {
        if (i >= rows)
            break;
        const auto& [a, edgesA, b, edgesB] = sums[i];
        const float colors[2][4]{{a.r, a.g, a.b, a.a}, {b.r, b.g, b.b, b.a}};
        const float features[2][4]{{edgesA.r, edgesA.g, edgesA.b, edgesA.a},
                                   {edgesB.r, edgesB.g, edgesB.b, edgesB.a}};
        float error = math::flipError<FastMaths>(colors, features);
        if (!work.isFirst)
            error = fmaxf(error, work.largest[(first + i) * width + column]);
        if (!work.isLast) {
            work.largest[(first + i) * width + column] = error;
            continue;
        }
        sum += error;
        if (pair.map)
            store(pair.map, column, top + first + i, error);
    }
    addToTotal(total, sum);
}

} // namespace
} // namespace texel::cuda

double texel::detail::flipSumOnCuda(cuda::SurveyJob& job, const FlipFilters& filters,
                                    const Exposures& exposures) {
    using namespace cuda;
    const Size size = job.pair.region.size();
    const int radius = filters.color.radius();
    std::vector<Rgba> weights;
    for (const auto* part :
         {&filters.color.across, &filters.color.down, &filters.feature.across, &filters.feature.down})
        weights.insert(weights.end(), part->begin(), part->end());
    FlipWork work{radius, job.upload(weights),
                  job.scratch<Rgba>(std::size_t(stripHeight(size) + 2 * radius) * planes * size.width)};
    double* sum = job.zeroed<double>(1);
    if (!exposures.empty())
        work.largest = job.scratch<float>(std::size_t(stripHeight(size)) * size.width);
    const auto across = exposures.empty() ? filterAcross<false> : filterAcross<true>;
    const std::size_t shared = 2 * (threads + 2 * radius) * sizeof(Rgba);
    for (int top = 0; top < size.height; top += stripHeight(size)) {
        const int height = std::min(stripHeight(size), size.height - top);
        for (std::size_t i = 0; i == 0 || i < exposures.size(); ++i) {
            work.exposure = exposures.empty() ? math::ColorMatrix{} : exposures[i];
            work.isFirst = i == 0;
            work.isLast = i + 1 >= exposures.size();
            across<<<gridFor({size.width, height + 2 * radius}, threads, 1), threads, shared, job.stream>>>(
                job.pair, work, top);
            filterDown<<<gridFor({size.width, height}, 32, threads / 32 * rowsPerThread), threads, 0,
                         job.stream>>>(job.pair, work, top, height, sum);
        }
        job.endBand();
    }
    return job.read(sum, 1)[0];
}
