#include "view/mask.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

constexpr int maskWidth = 32;
constexpr int maskHeight = 8;

__global__ void mask(const __grid_constant__ Pair pair, detail::MaskRule rule) {
    const int x = blockIdx.x * maskWidth + threadIdx.x;
    const int y = blockIdx.y * maskHeight + threadIdx.y;
    if (x < pair.region.width && y < pair.region.height)
        store(pair.map, x, y,
              rule(pair.a.numbers, fetchSamples(pair.a.source, pair.region.x + x, pair.region.y + y)));
}

} // namespace
} // namespace texel::cuda

void texel::detail::maskOnCuda(cuda::SurveyJob& job, MaskRule rule) {
    using namespace cuda;
    mask<<<gridFor(job.pair.region.size(), maskWidth, maskHeight), dim3(maskWidth, maskHeight), 0,
           job.stream>>>(job.pair, rule);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(job.stream));
}
