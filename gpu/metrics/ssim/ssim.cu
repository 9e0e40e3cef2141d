#include "metrics/ssim/ssim.h"

#include "metrics/ssim/ssim_tensor.cuh"
#include "runtime/cuda/kernels/convolution.cuh"

#include <numeric>

namespace texel::cuda {
namespace {

constexpr int radius = math::ssimRadius;
constexpr int blockColumns = 128;
/// One of sixteen threads idles on the way across, as a row more would not fit.
constexpr int blockRows = 15;
constexpr int threadsPerRun = 16;
constexpr int rowsRead = blockRows + 2 * radius;
/// Outputs side by side that a thread makes, so that one round of the block covers the tile.
constexpr int run = (blockColumns - 2 * radius) / (blockColumns / threadsPerRun);
constexpr int tileWidth = run * (blockColumns / threadsPerRun);

// A source has fetch(), for what it reads once for all channels, and then channel(). For tensor cores it also
// has sumAndDifference(), which gives a + b - white and a - b.

/// Two images of any kind.
struct AnyPixels {
    Pair pair;
    bool isLuma;

    __host__ __device__ Size size() const { return {pair.region.width, pair.region.height}; }

    __device__ __forceinline__ PixelPair pixels(int x, int y) const {
        x += pair.region.x;
        y += pair.region.y;
        return {fetchMeasured(pair.a, x, y), fetchMeasured(pair.b, x, y)};
    }

    __device__ __forceinline__ uint2 fetch(int, int) const { return {}; }

    /// Out of line, as it is unrolled for every row.
    __device__ __noinline__ float2 channel(uint2, int x, int y, int index) const {
        const auto of = [&](Rgba p) {
            return isLuma ? math::luma(p) : index == 0 ? p.r : index == 1 ? p.g : index == 2 ? p.b : p.a;
        };
        const auto [a, b] = pixels(x, y);
        return {of(a), of(b)};
    }
};

/// Two 8-bit sRGB images.
struct PlainPixels {
    cudaTextureObject_t a;
    cudaTextureObject_t b;
    Rect region;

    __host__ __device__ Size size() const { return {region.width, region.height}; }

    __device__ __forceinline__ uint2 fetch(int x, int y) const {
        const float u = float(region.x + x) + 0.5F;
        const float v = float(region.y + y) + 0.5F;
        return {tex2D<unsigned>(a, u, v), tex2D<unsigned>(b, u, v)};
    }

    static __device__ __forceinline__ float valueOf(unsigned texel, int index) {
        const unsigned level = __byte_perm(texel, 255, index == 3 ? 0x5554 : 0x5550 + index);
        return __fmul_rn(float(level * (texel >> 24)), 1.0F / (255 * 255));
    }

    __device__ __forceinline__ float2 channel(uint2 texels, int, int, int index) const {
        return {valueOf(texels.x, index), valueOf(texels.y, index)};
    }

    /// Each is one dot product of the two levels with the two alphas, added to the bits of a float.
    __device__ __forceinline__ float2 sumAndDifference(uint2 texels, int, int, int index) const {
        const unsigned alphas = __byte_perm(texels.x & 0xff000000, texels.y, 0x0703);
        const unsigned levels = index == 3 ? 0xffff : __byte_perm(texels.x, texels.y, 0x40 + 0x11 * index);
        const unsigned zero = __float_as_uint(roundingBias);
        const unsigned sum = __dp2a_lo(alphas, levels, zero - 255 * 255);
        // Against the complement of B's level, as the product has no minus.
        const unsigned difference = __dp2a_lo(alphas, levels ^ 0xff00, zero - 255 * (texels.y >> 24));
        return {__uint_as_float(sum) * sampleScale - roundingBias * sampleScale,
                __uint_as_float(difference) * sampleScale - roundingBias * sampleScale};
    }
    static constexpr float sampleScale = 1.0F / 65536;
    static constexpr float white = 255 * 255 * sampleScale;

    __device__ __forceinline__ PixelPair pixels(int x, int y) const {
        const auto of = [](unsigned p) {
            return Rgba{valueOf(p, 0), valueOf(p, 1), valueOf(p, 2), valueOf(p, 3)};
        };
        const uint2 texels = fetch(x, y);
        return {of(texels.x), of(texels.y)};
    }
};

struct CoarsePixels : Level {
    __device__ __forceinline__ uint2 fetch(int, int) const { return {}; }
    __device__ __forceinline__ float2 channel(uint2, int x, int y, int index) const {
        return __ldg(&at(x, y, index));
    }

    __device__ __forceinline__ float2 sumAndDifference(uint2, int x, int y, int index) const {
        const float2 values = channel({}, x, y, min(index, channels - 1));
        return {values.x + values.y - 1, values.x - values.y};
    }
    static constexpr float white = 1;
};

enum class Term { Whole, WholeAndMap, Contrast };

/// Built like the Gaussian's kernel, with one channel's four moments in place of a pixel. Each channel has a
/// total.
template <typename Source, Term T>
__global__ void __launch_bounds__(blockColumns, 3)
    ssimLoss(const __grid_constant__ Source source, int channels,
             const __grid_constant__ HalfKernel<radius> window, double* totals, cudaSurfaceObject_t map) {
    __shared__ Rgba filtered[blockRows][blockColumns + 1];
    __shared__ float ofWarps[4][blockColumns / 32];
    static_assert(sizeof filtered + sizeof ofWarps <= mostSharedBytes);
    const Size size = source.size();
    const int left = blockIdx.x * tileWidth;
    const int top = blockIdx.y * blockRows;
    const int x = clampedTo(left - radius + threadIdx.x, 0, size.width);
    const auto yOf = [&](int row) { return clampedTo(top - radius + row, 0, size.height); };
    const int row = min(int(threadIdx.x) % threadsPerRun, blockRows - 1);
    const int start = threadIdx.x / threadsPerRun * run;
    const int y = threadIdx.x % threadsPerRun < blockRows ? top + row : size.height;
    // Of this thread's outputs, those whose windows fit.
    const int firstCounted = radius - left - start;
    const int endCounted = y >= radius && y < size.height - radius ? size.width - radius - left - start : 0;

    uint2 texels[rowsRead];
#pragma unroll
    for (int i = 0; i < rowsRead; ++i)
        texels[i] = source.fetch(x, yOf(i));

    float losses[run]{};
#pragma unroll 1
    for (int channel = 0; channel < channels; ++channel) {
        Rgba down[blockRows];
#pragma unroll
        for (int i = 0; i < rowsRead; ++i) {
            const float2 values = source.channel(texels[i], x, yOf(i), channel);
            convolve(math::ssimMoments(values.x, values.y), i, window, down);
            if (i >= 2 * radius)
                filtered[i - 2 * radius][threadIdx.x] = down[i - 2 * radius];
        }
        __syncthreads();

        Rgba means[run];
        float sum = 0;
#pragma unroll
        for (int i = 0; i < run + 2 * radius; ++i) {
            convolve(filtered[row][start + i], i, window, means);
            if (const int done = i - 2 * radius; done >= 0) {
                const Rgba m = means[done];
                const float loss = T == Term::Contrast ? math::contrastLoss(m.r, m.g, m.b, m.a)
                                                       : math::ssimLoss(m.r, m.g, m.b, m.a);
                losses[done] += loss;
                sum += done >= firstCounted && done < endCounted ? loss : 0;
            }
        }
        for (int distance = 16; distance > 0; distance /= 2)
            sum += __shfl_down_sync(~0U, sum, distance);
        if (threadIdx.x % 32 == 0)
            ofWarps[channel][threadIdx.x / 32] = sum;
        __syncthreads();
    }

    if (threadIdx.x < channels) {
        double sum = 0;
        for (const float part : ofWarps[threadIdx.x])
            sum += part;
        atomicAdd(totals + threadIdx.x, sum);
    }
    if constexpr (T == Term::WholeAndMap) {
#pragma unroll
        for (int i = 0; i < run; ++i)
            if (left + start + i < size.width && y < size.height)
                store(map, left + start + i, y, losses[i] / float(channels));
    }
}

/// With a `meanShift` to add to, it may take tensor cores.
template <Term T, typename Source>
void addLosses(SurveyJob& job, const Source& source, int channels, double* totals, double* meanShift) {
    if constexpr (T != Term::WholeAndMap && !std::is_same_v<Source, AnyPixels>)
        if (meanShift)
            return addLossesOnTensorCores<T == Term::Contrast>(job, source, channels, totals, meanShift);
    static const auto half = [] {
        const detail::LaneFilter window = detail::ssimWindow();
        HalfKernel<radius> kernel{};
        for (int i = 0; i <= radius; ++i)
            kernel.weights[i] = window.across[radius + i].r;
        return kernel;
    }();
    ssimLoss<Source, T><<<gridFor(source.size(), tileWidth, blockRows), blockColumns, 0, job.stream>>>(
        source, channels, half, totals, job.pair.map);
}

template <typename Work>
auto withSource(const Pair& pair, bool isLuma, Work work) {
    return isPlain8(pair) && !isLuma
               ? work(PlainPixels{pair.a.source.texture, pair.b.source.texture, pair.region})
               : work(AnyPixels{pair, isLuma});
}

/// The `count` totals of launch(totals, meanShift): from tensor cores, unless those turn out too coarse.
template <typename Launch>
std::vector<double> totalsOf(SurveyJob& job, int count, Launch launch) {
    if (job.hasTensorCores) {
        double* totals = job.zeroed<double>(count + 1);
        launch(totals, totals + count);
        if (const std::vector<double> sums = job.read(totals, count + 1); sums.back() <= largestShiftInHalves)
            return {sums.begin(), sums.end() - 1};
    }
    double* totals = job.zeroed<double>(count);
    launch(totals, nullptr);
    return job.read(totals, count);
}

} // namespace
} // namespace texel::cuda

double texel::detail::ssimLossOnCuda(cuda::SurveyJob& job, int lanes) {
    using namespace cuda;
    const int channels = std::max(lanes, 1);
    const std::vector<double> sums = totalsOf(job, channels, [&](double* totals, double* meanShift) {
        withSource(job.pair, lanes == 0, [&](const auto& source) {
            job.pair.map ? addLosses<Term::WholeAndMap>(job, source, channels, totals, meanShift)
                         : addLosses<Term::Whole>(job, source, channels, totals, meanShift);
        });
    });
    return std::reduce(sums.begin(), sums.end()) / channels;
}

texel::detail::Totals texel::detail::msSsimLossesOnCuda(cuda::SurveyJob& job, int lanes) {
    using namespace cuda;
    std::vector<CoarsePixels> levels;
    const auto halve = [&](const auto source) {
        const Size half{std::max(source.size().width / 2, 1), std::max(source.size().height / 2, 1)};
        levels.push_back({halved(job, source, half, std::max(lanes, 3))});
    };
    withSource(job.pair, false, halve);
    while (levels.size() + 1 < msSsimScales)
        halve(levels.back());
    return {totalsOf(job, 4 * msSsimScales, [&](double* totals, double* meanShift) {
        withSource(job.pair, false, [&](const auto& source) {
            addLosses<Term::Contrast>(job, source, lanes, totals, meanShift);
        });
        for (int scale = 1; scale + 1 < msSsimScales; ++scale)
            addLosses<Term::Contrast>(job, levels[scale - 1], lanes, totals + 4 * scale, meanShift);
        addLosses<Term::Whole>(job, levels.back(), lanes, totals + 4 * (msSsimScales - 1), meanShift);
    })};
}
