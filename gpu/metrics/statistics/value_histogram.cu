#include "metrics/statistics/value_histogram.h"

#include "runtime/cuda/kernels/metrics.cuh"

#include <texel/statistics.h>

namespace texel::cuda {
namespace {

constexpr int binRows = 64;

/// A thread for each bin.
__global__ void __launch_bounds__(mostBins) countBins(const __grid_constant__ MeasuredSource image,
                                                      Rect region, detail::Binning binning, unsigned* bins) {
    __shared__ unsigned counts[4][mostBins];
    for (auto& channel : counts)
        channel[threadIdx.x] = 0;
    __syncthreads();
    const int x = blockIdx.x * mostBins + threadIdx.x;
    const int end = x < region.width ? min((blockIdx.y + 1) * binRows, region.height) : 0;
    for (int y = blockIdx.y * binRows; y < end; ++y) {
        const math::Samples samples = fetchSamples(image.source, region.x + x, region.y + y);
#pragma unroll
        for (int c = 0; c < 4; ++c)
            if (const int bin = c < image.source.channels ? binning(image.numbers(samples.bits[c])) : -1;
                bin >= 0)
                atomicAdd(&counts[c][bin], 1);
    }
    __syncthreads();
    for (int c = 0; c < 4; ++c)
        if (const unsigned found = counts[c][threadIdx.x])
            atomicAdd(bins + c * mostBins + threadIdx.x, found);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::binsOnCuda(cuda::SurveyJob& job, const Binning& binning) {
    using namespace cuda;
    const Rect region = job.pair.region;
    unsigned* bins = job.zeroed<unsigned>(4 * mostBins);
    countBins<<<gridFor(region.size(), mostBins, binRows), mostBins, 0, job.stream>>>(job.pair.a, region,
                                                                                      binning, bins);
    const std::vector<unsigned> counts = job.read(bins, 4 * mostBins);
    return {{counts.begin(), counts.end()}};
}
