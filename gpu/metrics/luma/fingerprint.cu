#include "metrics/luma/fingerprint.h"

#include "metrics/luma/luma.cuh"

namespace texel::cuda {
namespace {

/// A warp for each cell.
__global__ void sumCells(const __grid_constant__ Pair pair, detail::LumaRule rule, float* sums) {
    const detail::Cells cells{{pair.region.width, pair.region.height}};
    const int left = cells.left(blockIdx.x);
    float sum = 0;
    for (int read = 0; read < cells.rowsRead; ++read)
        for (int i = threadIdx.x; i < cells.width(blockIdx.x); i += 32)
            sum +=
                fetchLuma(pair.a, rule, pair.region.x + left + i, pair.region.y + cells.y(blockIdx.y, read));
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x == 0)
        sums[blockIdx.y * cells.across + blockIdx.x] = sum;
}

} // namespace
} // namespace texel::cuda

std::vector<float> texel::detail::cellSumsOnCuda(cuda::SurveyJob& job, LumaRule rule) {
    float* sums = job.scratch<float>(Cells::across * Cells::down);
    cuda::sumCells<<<dim3(Cells::across, Cells::down), 32, 0, job.stream>>>(job.pair, rule, sums);
    return job.read(sums, Cells::across * Cells::down);
}
