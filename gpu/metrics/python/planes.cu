#include "metrics/python/planes.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

__global__ void writePlanes(const __grid_constant__ Pair pair, int lanes, float* planes) {
    const Rect region = pair.region;
    const int x = blockIdx.x * 32 + threadIdx.x;
    const int y = blockIdx.y * 8 + threadIdx.y;
    if (x >= region.width || y >= region.height)
        return;
    const Rgba pixel = fetchMeasured(blockIdx.z == 0 ? pair.a : pair.b, region.x + x, region.y + y);
    for (int lane = 0; lane < lanes; ++lane)
        planes[(std::size_t(blockIdx.z * lanes + lane) * region.height + y) * region.width + x] =
            math::channelOfLanes(pixel, lane, 4, true);
}

} // namespace
} // namespace texel::cuda

void texel::detail::planesOnCuda(cuda::SurveyJob& job, int lanes, float* planes) {
    dim3 grid = cuda::gridFor(job.pair.region.size(), 32, 8);
    grid.z = 2;
    cuda::writePlanes<<<grid, dim3(32, 8), 0, job.stream>>>(job.pair, lanes, planes);
    cuda::check(cudaGetLastError());
    cuda::check(cudaStreamSynchronize(job.stream));
}
