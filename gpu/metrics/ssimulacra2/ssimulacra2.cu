#include "metrics/ssimulacra2/ssimulacra2.h"

#include "runtime/cuda/kernels/pyramid.cuh"

namespace texel::cuda {
namespace {

constexpr int blurRadius = math::ssimulacraRadius;
constexpr int delay = math::ssimulacraDelay;
constexpr int moments = math::ssimulacraMoments;
constexpr int blurThreads = 64;

/// For each channel: A, B and the moments. They lie in strips of 8 columns, so that both a warp of rows and a
/// warp of columns use all of each sector that they read.
struct Planes {
    float* values;
    Size size;
    int channels;

    __host__ __device__ int strips() const { return (size.width + blurRadius + 7) / 8; }
    __host__ std::size_t floatsPerChannel() const {
        return std::size_t(strips()) * 8 * size.height * (2 + moments);
    }
    __device__ __forceinline__ float* at(int channel, int plane, int x, int y) const {
        return values +
               ((std::size_t(channel * (2 + moments) + plane) * strips() + x / 8) * size.height + y) * 8 +
               x % 8;
    }
};

struct LightOverGrey {
    Pair pair;
    float background;

    __host__ __device__ Size size() const { return {pair.region.width, pair.region.height}; }

    __device__ __forceinline__ PixelPair pixels(int x, int y) const {
        const auto of = [&](const MeasuredSource& image) {
            const Rgba p = fetchMeasured(image, pair.region.x + x, pair.region.y + y);
            const auto light = [&](float value) {
                return math::decodeSrgb<FastMaths>(
                    math::within(value + background * (1 - p.a), 0, math::ssimulacraBrightest));
            };
            return Rgba{light(p.r), light(p.g), light(p.b), 1};
        };
        return {of(pair.a), of(pair.b)};
    }
};

template <typename Source>
__global__ void __launch_bounds__(256)
    fillXyb(const __grid_constant__ Source source, Planes planes, int firstChannel) {
    const int x = blockIdx.x * 16 + threadIdx.x % 16;
    const int y = blockIdx.y * 16 + threadIdx.x / 16;
    if (x >= 8 * planes.strips() || y >= planes.size.height)
        return;
    float a[3]{};
    float b[3]{};
    if (x < planes.size.width) {
        const PixelPair p = source.pixels(x, y);
        math::toXyb<FastMaths>(p.a.r, p.a.g, p.a.b, a);
        math::toXyb<FastMaths>(p.b.r, p.b.g, p.b.b, b);
    }
#pragma unroll
    for (int c = 0; c < 3; ++c) {
        if (c < firstChannel || c >= firstChannel + planes.channels)
            continue;
        *planes.at(c - firstChannel, 0, x, y) = a[c];
        *planes.at(c - firstChannel, 1, x, y) = b[c];
    }
}

struct alignas(16) Strip {
    float values[8];
};

/// A thread for each row and moment. Its results lie `radius` columns to the right.
__global__ void __launch_bounds__(blurThreads) blurAcross(Planes planes) {
    const int y = blockIdx.x * blurThreads + threadIdx.x;
    if (y >= planes.size.height)
        return;
    const auto strip = [&](int plane, int index) -> Strip& {
        return *reinterpret_cast<Strip*>(
            planes.at(blockIdx.z, plane, 8 * min(index, planes.strips() - 1), y));
    };
    constexpr int batch = 4;
    math::RecursiveBlur<float> blur{};
    float inputs[delay + 8]{};
    for (int first = 0; first < planes.strips(); first += batch) {
        Strip a[batch];
        Strip b[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            a[i] = strip(blockIdx.y == 1 || blockIdx.y == 3, first + i);
            b[i] = strip(blockIdx.y != 0 && blockIdx.y != 2, first + i);
        }
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            float drives[8];
#pragma unroll
            for (int j = 0; j < 8; ++j) {
                inputs[delay + j] = __fmul_rn(a[i].values[j], blockIdx.y < 2 ? 1 : b[i].values[j]);
                drives[j] = inputs[j] + inputs[delay + j];
            }
            Strip results;
            blur.nextFour(drives, results.values);
            blur.nextFour(drives + 4, results.values + 4);
            if (first + i < planes.strips())
                strip(2 + blockIdx.y, first + i) = results;
#pragma unroll
            for (int j = 0; j < delay; ++j)
                inputs[j] = inputs[j + 8];
        }
    }
}

/// A thread for each column. It loads `delay` rows at once, and those become the ones that leave.
__global__ void __launch_bounds__(blurThreads) blurDown(Planes planes, double* totals) {
    const int column = blockIdx.x * blurThreads + threadIdx.x;
    const int x = min(column, planes.size.width - 1);
    const int height = planes.size.height;
    math::RecursiveBlur<float> blurs[moments]{};
    float leaving[delay][moments]{};
    float sums[math::ssimulacraSums]{};
    for (int top = 0; top < height + blurRadius; top += delay) {
        float entering[delay][moments];
        float centres[delay][2];
#pragma unroll
        for (int i = 0; i < delay; ++i) {
#pragma unroll
            for (int m = 0; m < moments; ++m)
                entering[i][m] =
                    top + i < height ? __ldg(planes.at(blockIdx.y, 2 + m, x + blurRadius, top + i)) : 0;
#pragma unroll
            for (int side = 0; side < 2; ++side)
                centres[i][side] =
                    __ldg(planes.at(blockIdx.y, side, x, clampedTo(top + i - blurRadius, 0, height)));
        }
#pragma unroll
        for (int i = 0; i < delay; ++i) {
            float means[moments];
#pragma unroll
            for (int m = 0; m < moments; ++m) {
                means[m] = blurs[m].next(entering[i][m] + leaving[i][m]);
                leaving[i][m] = entering[i][m];
            }
            const int y = top + i - blurRadius;
            math::addSsimulacraErrors(centres[i][0], centres[i][1], means,
                                      float(column == x && y >= 0 && y < height), sums);
        }
    }
#pragma unroll
    for (int i = 0; i < math::ssimulacraSums; ++i)
        addToTotal(totals + blockIdx.y * math::ssimulacraSums + i, sums[i]);
}

template <typename Source>
void addScales(SurveyJob& job, const Source& source, std::span<float> scratch, int scales, double* totals) {
    const Size size = source.size();
    Planes planes{scratch.data(), size, 3};
    if (3 * planes.floatsPerChannel() > scratch.size())
        planes.channels = 1;
    for (int channel = 0; channel < 3; channel += planes.channels) {
        fillXyb<<<gridFor({8 * planes.strips(), size.height}, 16, 16), 256, 0, job.stream>>>(source, planes,
                                                                                             channel);
        blurAcross<<<dim3((size.height + blurThreads - 1) / blurThreads, moments, planes.channels),
                     blurThreads, 0, job.stream>>>(planes);
        blurDown<<<dim3((size.width + blurThreads - 1) / blurThreads, planes.channels), blurThreads, 0,
                   job.stream>>>(planes, totals + channel * math::ssimulacraSums);
    }
    if (scales > 1)
        addScales(job, halved(job, source, detail::halfRoundedUp(size), 3), scratch, scales - 1,
                  totals + detail::sumsPerScale);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::ssimulacraSumsOnCuda(cuda::SurveyJob& job, int scales,
                                                          float background) {
    double* totals = job.zeroed<double>(scales * sumsPerScale);
    // A large image takes its channels in turn, to need less memory.
    const std::size_t perChannel = cuda::Planes{nullptr, job.pair.region.size()}.floatsPerChannel();
    const std::size_t floats = perChannel < 1 << 26 ? 3 * perChannel : perChannel;
    addScales(job, cuda::LightOverGrey{job.pair, background}, {job.scratch<float>(floats), floats}, scales,
              totals);
    return {job.read(totals, scales * sumsPerScale)};
}
