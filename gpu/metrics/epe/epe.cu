#include "metrics/epe/epe.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

__global__ void __launch_bounds__(sumThreads)
    sumEndpointErrors(const __grid_constant__ Pair pair, unsigned lanes, double* sums) {
    const int column = blockIdx.x * sumThreads + threadIdx.x;
    const int x = pair.region.x + column;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * sumRows, pair.region.height) : 0;
    double sum = 0;
    double count = 0;
    for (int row = blockIdx.y * sumRows; row < end; ++row) {
        const int y = pair.region.y + row;
        const bool counts = (countedLanes(pair, x, y) & lanes) == lanes;
        const double error =
            counts ? detail::endpointError(pair.a.numbers, fetchSamples(pair.a.source, x, y), pair.b.numbers,
                                           fetchSamples(pair.b.source, x, y), lanes)
                   : 0;
        sum += error;
        count += counts;
        if (pair.map)
            store(pair.map, column, row, float(error));
    }
    addExactly(sums, sum);
    addExactly(sums + 1, count);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::endpointErrorsOnCuda(cuda::SurveyJob& job, unsigned lanes) {
    using namespace cuda;
    double* sums = job.zeroed<double>(2);
    sumEndpointErrors<<<gridFor(job.pair.region.size(), sumThreads, sumRows), sumThreads, 0, job.stream>>>(
        job.pair, lanes, sums);
    return {job.read(sums, 2)};
}
