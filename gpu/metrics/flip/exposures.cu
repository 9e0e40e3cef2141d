#include "metrics/flip/exposures.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

using detail::LuminanceDigit;

constexpr int digitThreads = 256;
constexpr int digitRows = 128;

__global__ void __launch_bounds__(digitThreads)
    countDigits(const __grid_constant__ KernelInput image, Rect region, LuminanceDigit digit,
                unsigned* totals, Maximum* largest) {
    __shared__ unsigned counts[LuminanceDigit::values];
    for (int i = threadIdx.x; i < LuminanceDigit::values; i += digitThreads)
        counts[i] = 0;
    __syncthreads();
    const int x = blockIdx.x * digitThreads + threadIdx.x;
    const int end = x < region.width ? min((blockIdx.y + 1) * digitRows, region.height) : 0;
    float most = 0;
    for (int y = blockIdx.y * digitRows; y < end; ++y) {
        const float luminance = digit.luminanceOf(fetchStored(image, region.x + x, region.y + y));
        most = fmaxf(most, luminance);
        if (const int value = digit.of(luminance); value >= 0)
            atomicAdd(&counts[value], 1);
    }
    offerTo(largest, most);
    __syncthreads();
    for (int i = threadIdx.x; i < LuminanceDigit::values; i += digitThreads)
        if (counts[i] > 0)
            atomicAdd(totals + i, counts[i]);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::countDigitsOnCuda(cuda::SurveyJob& job, const LuminanceDigit& digit) {
    using namespace cuda;
    unsigned* totals = job.zeroed<unsigned>(LuminanceDigit::values);
    Maximum* largest = job.zeroed<Maximum>(1);
    countDigits<<<gridFor(job.pair.region.size(), digitThreads, digitRows), digitThreads, 0, job.stream>>>(
        job.pair.a.source, job.pair.region, digit, totals, largest);
    const std::vector<unsigned> counts = job.read(totals, LuminanceDigit::values);
    return {{counts.begin(), counts.end()}, job.read(largest, 1)[0].value()};
}
