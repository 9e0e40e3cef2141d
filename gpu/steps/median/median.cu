#include "steps/median/median.h"

#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {
namespace {

constexpr int blockSide = 16;

/// Finds the median's key a bit at a time, by counting the values below it. That needs no room for the
/// window.
__global__ void median(const __grid_constant__ BandJob job, int radius) {
    const int x = blockIdx.x * blockSide + threadIdx.x;
    const int y = job.band.y + blockIdx.y * blockSide + threadIdx.y;
    if (x >= job.band.right() || y >= job.band.bottom())
        return;
    const int rank = 2 * radius * (radius + 1);
    unsigned keys[4]{};
    for (unsigned bit = 1U << 31; bit != 0; bit >>= 1) {
        int below[4]{};
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const Rgba p = fetchWorking(job, x + dx, y + dy);
                const float values[]{p.r, p.g, p.b, p.a};
#pragma unroll
                for (int c = 0; c < 4; ++c)
                    below[c] += detail::rankKey(values[c]) < (keys[c] | bit);
            }
        }
#pragma unroll
        for (int c = 0; c < 4; ++c)
            keys[c] |= below[c] <= rank ? bit : 0;
    }
    using detail::valueOfRankKey;
    write(
        job.target, x, y,
        {valueOfRankKey(keys[0]), valueOfRankKey(keys[1]), valueOfRankKey(keys[2]), valueOfRankKey(keys[3])});
}

} // namespace
} // namespace texel::cuda

void texel::detail::medianOnCuda(const cuda::BandJob& job, int radius) {
    using namespace cuda;
    median<<<gridFor(job.band.size(), blockSide, blockSide), dim3(blockSide, blockSide), 0, job.stream>>>(
        job, radius);
    check(cudaGetLastError());
}
