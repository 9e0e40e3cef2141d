#include "metrics/flip/flip.h"
#include "metrics/flip/fused.cuh"

// For any viewing distance and any image, the two directions are kernels of their own.
namespace texel::cuda {
namespace {

constexpr int flipThreads = 128;
/// Colour and features of one image, then of the other.
constexpr int planes = 4;
constexpr int rowsPerThread = 4;

/// FLIP goes through the image in strips, with its horizontally filtered rows in `scratch`.
struct FlipWork {
    int radius;
    /// Colour across, colour down, feature across, feature down: each 2 * radius + 1 long.
    const Rgba* weights;
    Rgba* scratch;
    FlipRound round;
};

int stripHeight(Size region) {
    constexpr int stripPixels = 4 << 20;
    return std::min(std::clamp(stripPixels / region.width, 32, 16384), region.height);
}

__device__ __forceinline__ Rgba* scratchRow(const FlipWork& work, int width, int row, int plane) {
    return work.scratch + (std::size_t(row) * planes + plane) * width;
}

/// Scratch row 0 is `radius` rows above the strip's `top`.
__global__ void __launch_bounds__(flipThreads)
    filterAcross(const __grid_constant__ Pair pair, FlipWork work, int top) {
    extern __shared__ Rgba opponents[];
    const Rect& region = pair.region;
    const int taps = 2 * work.radius + 1;
    const int span = flipThreads + taps - 1;
    const int y = clampedTo(top - work.radius + blockIdx.y, region.y, region.height);
    for (int i = threadIdx.x; i < 2 * span; i += flipThreads) {
        const int x = clampedTo(blockIdx.x * flipThreads - work.radius + (i < span ? i : i - span), region.x,
                                region.width);
        const MeasuredSource& image = i < span ? pair.a : pair.b;
        opponents[i] = work.round.opponentsOf(image, fetchStored(image.source, x, y));
    }
    __syncthreads();

    const int column = blockIdx.x * flipThreads + threadIdx.x;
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

__global__ void __launch_bounds__(flipThreads)
    filterDown(const __grid_constant__ Pair pair, FlipWork work, int top, int height, double* total) {
    const int width = pair.region.width;
    const int taps = 2 * work.radius + 1;
    // A block's warps are stacked, so that they read the same rows while those are in the cache.
    const int column = blockIdx.x * 32 + threadIdx.x % 32;
    const int first = (blockIdx.y * (flipThreads / 32) + threadIdx.x / 32) * rowsPerThread;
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
        const auto& [a, edgesA, b, edgesB] = sums[i];
        const float colors[2][4]{{a.r, a.g, a.b, a.a}, {b.r, b.g, b.b, b.a}};
        const float features[2][4]{{edgesA.r, edgesA.g, edgesA.b, edgesA.a},
                                   {edgesB.r, edgesB.g, edgesB.b, edgesB.a}};
        if (i < rows)
            sum += work.round.record(pair, math::flipError<FastMaths>(colors, features),
                                     (first + i) * width + column, column, top + first + i);
    }
    addToTotal(total, sum);
}

using StripLauncher = std::function<void(const FlipRound& round, int top, int height)>;

StripLauncher inTwoKernels(SurveyJob& job, const detail::FlipFilters& filters, double* sum) {
    const int width = job.pair.region.width;
    const int radius = filters.color.radius();
    std::vector<Rgba> weights;
    for (const auto* part :
         {&filters.color.across, &filters.color.down, &filters.feature.across, &filters.feature.down})
        weights.insert(weights.end(), part->begin(), part->end());
    const Rgba* onDevice = job.upload(weights);
    Rgba* scratch =
        job.scratch<Rgba>(std::size_t(stripHeight(job.pair.region.size()) + 2 * radius) * planes * width);
    return [=, &job](const FlipRound& round, int top, int height) {
        const FlipWork work{radius, onDevice, scratch, round};
        filterAcross<<<gridFor({width, height + 2 * radius}, flipThreads, 1), flipThreads,
                       2 * (flipThreads + 2 * radius) * sizeof(Rgba), job.stream>>>(job.pair, work, top);
        filterDown<<<gridFor({width, height}, 32, flipThreads / 32 * rowsPerThread), flipThreads, 0,
                     job.stream>>>(job.pair, work, top, height, sum);
    };
}

bool suitsOneKernel(const detail::FlipFilters& filters) {
    const int radius = filters.color.radius();
    return radius <= featureRadius || (radius == fusedRadius && filters.feature.across.back().g == 0);
}

StripLauncher inOneKernel(SurveyJob& job, const detail::FlipFilters& filters, bool isHdr, double* sum) {
    FusedWeights weights{};
    const int radius = filters.color.radius();
    for (int i = 0; i <= radius; ++i) {
        for (int lane = 0; lane < 4; ++lane) {
            weights.colorAcross[lane][i] =
                math::sameBits<std::array<float, 4>>(filters.color.across[radius + i])[lane];
            weights.colorDown[lane][i] =
                math::sameBits<std::array<float, 4>>(filters.color.down[radius + i])[lane];
        }
        if (const Rgba feature = filters.feature.across[radius + i]; i <= featureRadius) {
            weights.edge[i] = feature.r;
            weights.smooth[i] = feature.g;
            weights.point[i] = feature.b;
        }
    }
    const auto holdsFloats = [](const MeasuredSource& image) {
        return image.source.depth == Depth::F32 && image.source.isPacked;
    };
    const auto kernel = holdsFloats(job.pair.a) && holdsFloats(job.pair.b) ? fusedFlip<FloatSource>
                        : !isHdr && isPlain8(job.pair)                     ? fusedFlip<Srgb8Source>
                                                                           : fusedFlip<AnySource>;
    return [=, &job](const FlipRound& round, int top, int height) {
        const Size size{job.pair.region.width, height};
        const int blockRows = stripHeightFor(size, fusedColumns, fusedRows, 2);
        kernel<<<gridFor(size, fusedColumns, blockRows), fusedThreads, 0, job.stream>>>(
            job.pair, weights, round, top, height, blockRows, sum);
    };
}

} // namespace
} // namespace texel::cuda

double texel::detail::flipSumOnCuda(cuda::SurveyJob& job, const FlipFilters& filters,
                                    const Exposures& exposures, float ground) {
    using namespace cuda;
    const Size size = job.pair.region.size();
    const bool isHdr = !exposures.empty();
    const bool isUsual = suitsOneKernel(filters);
    const int rows = isUsual ? std::min(8 * stripHeight(size), size.height) : stripHeight(size);
    double* sum = job.zeroed<double>(1);
    const auto launch = isUsual ? inOneKernel(job, filters, isHdr, sum) : inTwoKernels(job, filters, sum);
    float* largest = isHdr ? job.scratch<float>(std::size_t(rows) * size.width) : nullptr;
    for (int top = 0; top < size.height; top += rows) {
        for (std::size_t i = 0; i == 0 || i < exposures.size(); ++i)
            launch({isHdr ? exposures[i] : math::ColorMatrix{}, largest, i == 0, i + 1 >= exposures.size(),
                    ground},
                   top, std::min(rows, size.height - top));
        job.endBand();
    }
    return job.read(sum, 1)[0];
}
