#include "metrics/statistics/census.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

namespace {

using detail::censusGroups;

constexpr int censusThreads = 256;
constexpr int censusRows = 128;

struct CensusGroup {
    Maximum most, negatedLeast;
    unsigned count, hasFraction;
};

/// Most values are no new extreme, and a read is cheaper than an atomic.
__device__ void raise(Maximum& maximum, Maximum other) {
    if (other.key > maximum.key)
        atomicMax(&maximum.key, other.key);
}

__global__ void __launch_bounds__(censusThreads)
    takeCensus(const __grid_constant__ MeasuredSource image, Rect region, int channels, CensusGroup* totals) {
    __shared__ CensusGroup groups[censusGroups];
    for (int i = threadIdx.x; i < censusGroups; i += censusThreads)
        groups[i] = {};
    __syncthreads();
    const int x = blockIdx.x * censusThreads + threadIdx.x;
    const int end = x < region.width ? min((blockIdx.y + 1) * censusRows, region.height) : 0;
    for (int y = blockIdx.y * censusRows; y < end; ++y) {
        const math::Samples samples = fetchSamples(image.source, region.x + x, region.y + y);
#pragma unroll
        for (int c = 0; c < 4; ++c) {
            const double number = image.numbers(samples.bits[c]);
            if (c >= channels || image.numbers.missing(number) != math::Missing::No)
                continue;
            CensusGroup& group = groups[detail::censusGroupOf(number)];
            atomicAdd(&group.count, 1);
            raise(group.most, Maximum::of(number));
            raise(group.negatedLeast, Maximum::of(-number));
            if (number != rint(number))
                atomicOr(&group.hasFraction, 1);
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < censusGroups; i += censusThreads) {
        if (groups[i].count == 0)
            continue;
        atomicAdd(&totals[i].count, groups[i].count);
        atomicOr(&totals[i].hasFraction, groups[i].hasFraction);
        raise(totals[i].most, groups[i].most);
        raise(totals[i].negatedLeast, groups[i].negatedLeast);
    }
}

} // namespace

} // namespace texel::cuda

texel::detail::Totals texel::detail::censusOnCuda(cuda::SurveyJob& job, int channels) {
    using namespace cuda;
    CensusGroup* groups = job.zeroed<CensusGroup>(censusGroups);
    takeCensus<<<gridFor(job.pair.region.size(), censusThreads, censusRows), censusThreads, 0, job.stream>>>(
        job.pair.a, job.pair.region, channels, groups);
    Totals totals;
    for (const CensusGroup& group : job.read(groups, censusGroups)) {
        totals.sums.insert(totals.sums.end(), {double(group.count), double(group.hasFraction)});
        totals.maxima.insert(totals.maxima.end(), {group.most.value(), group.negatedLeast.value()});
    }
    return totals;
}
