#include "metrics/histogram/histogram.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

/// One for each bin.
constexpr int histogramThreads = 256;
constexpr int rows = 64;

__global__ void __launch_bounds__(histogramThreads)
    count(const __grid_constant__ MeasuredSource image, Rect region, unsigned* bins) {
    __shared__ unsigned counts[3][histogramThreads];
    for (auto& channel : counts)
        channel[threadIdx.x] = 0;
    __syncthreads();
    const int x = blockIdx.x * histogramThreads + threadIdx.x;
    const int end = x < region.width ? min((blockIdx.y + 1) * rows, region.height) : 0;
    for (int y = blockIdx.y * rows; y < end; ++y) {
        const Rgba p = fetchSrgb(image, region.x + x, region.y + y);
        const float color[]{p.r, p.g, p.b};
#pragma unroll
        for (int c = 0; c < 3; ++c)
            if (p.a > 0 || image.source.isData)
                atomicAdd(&counts[c][int(__saturatef(color[c]) * 255 + 0.5F)], 1);
    }
    __syncthreads();
    for (int c = 0; c < 3; ++c)
        if (const unsigned found = counts[c][threadIdx.x])
            atomicAdd(bins + c * histogramThreads + threadIdx.x, found);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::histogramOnCuda(cuda::SurveyJob& job) {
    using namespace cuda;
    const Rect region = job.pair.region;
    unsigned* bins = job.zeroed<unsigned>(3 * histogramThreads);
    count<<<gridFor(region.size(), histogramThreads, rows), histogramThreads, 0, job.stream>>>(job.pair.a,
                                                                                               region, bins);
    const std::vector<unsigned> counts = job.read(bins, 3 * histogramThreads);
    return {{counts.begin(), counts.end()}};
}
