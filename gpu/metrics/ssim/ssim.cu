#include "metrics/ssim/ssim.h"

#include "metrics/ssim/ssim_loss.cuh"
#include "metrics/ssim/ssim_tensor.cuh"

#include <numeric>

namespace texel::cuda {
namespace {

using ssim::launchLosses;
using ssim::Term;

// For tensor cores a source also has sumAndDifference(), which gives a + b - white and a - b.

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

/// With a `meanShift` to add to, it may take tensor cores.
template <Term T, typename Source>
void addLosses(SurveyJob& job, const Source& source, int channels, double* totals, double* meanShift) {
    if constexpr (T != Term::WholeAndMap && !std::is_same_v<Source, AnyPixels>)
        if (meanShift)
            return addLossesOnTensorCores<T == Term::Contrast>(job, source, channels, totals, meanShift);
    launchLosses<T>(source, 1, channels, totals, job.pair.map, job.stream);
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
