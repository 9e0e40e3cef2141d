#include "metrics/ssim/weighted.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {

namespace {

using math::WeightedPlanes;

constexpr int weightedWidth = 32;
constexpr int weightedThreads = 256;

/// Whether this thread has a pixel.
__device__ bool placeIn(Size size, int& x, int& y) {
    x = blockIdx.x * weightedWidth + threadIdx.x % weightedWidth;
    y = (blockIdx.y * weightedThreads + threadIdx.x) / weightedWidth;
    return x < size.width && y < size.height;
}

__global__ void gatherWeighted(const __grid_constant__ Pair pair, int lane, WeightedPlanes planes) {
    if (int x = 0, y = 0; placeIn(planes.size, x, y)) {
        const Point at{pair.region.x + x, pair.region.y + y};
        planes.set(x, y, fetchMeasured(pair.a, at.x, at.y), fetchMeasured(pair.b, at.x, at.y), lane,
                   countedLanes(pair, at.x, at.y));
    }
}

__global__ void halveWeighted(WeightedPlanes finer, WeightedPlanes half) {
    if (int x = 0, y = 0; placeIn(half.size, x, y))
        half.setToMeanOf(finer, x, y);
}

__global__ void __launch_bounds__(weightedThreads)
    addWeightedLosses(WeightedPlanes planes, bool isContrastOnly, double* sums, cudaSurfaceObject_t map,
                      bool startsMap, float share) {
    float loss = 0;
    float weight = 0;
    if (int x = 0, y = 0; placeIn(planes.size, x, y)) {
        loss = planes.lossAt<float>(x, y, isContrastOnly, [](const float* at) { return __ldg(at); });
        weight = planes.windowFits(x, y) ? planes.weightAt(x, y) : 0;
        if (map)
            store(map, x, y,
                  share * loss + (startsMap ? 0 : surf2Dread<float>(map, x * int(sizeof(float)), y)));
    }
    addToTotal(sums, weight * loss);
    addToTotal(sums + 1, weight);
}

} // namespace

} // namespace texel::cuda

texel::detail::Totals texel::detail::weightedSsimOnCuda(cuda::SurveyJob& job, int lanes, int scales) {
    using namespace cuda;
    const auto gridOf = [](const WeightedPlanes& planes) {
        return gridFor({std::max(planes.size.width, 1), std::max(planes.size.height, 1)}, weightedWidth,
                       weightedThreads / weightedWidth);
    };
    std::vector<WeightedPlanes> levels(scales);
    for (int scale = 0; scale < scales; ++scale) {
        levels[scale].size = {job.pair.region.width >> scale, job.pair.region.height >> scale};
        levels[scale].values = job.zeroed<float>(levels[scale].length());
    }
    const int channels = std::max(lanes, 1);
    const int count = WeightedSsim::placeOf(scales, 0);
    double* sums = job.zeroed<double>(count);
    for (int lane = 0; lane < channels; ++lane) {
        gatherWeighted<<<gridOf(levels[0]), weightedThreads, 0, job.stream>>>(job.pair, lanes > 0 ? lane : -1,
                                                                              levels[0]);
        for (int scale = 0; scale < scales; ++scale) {
            const dim3 grid = gridOf(levels[scale]);
            if (scale > 0)
                halveWeighted<<<grid, weightedThreads, 0, job.stream>>>(levels[scale - 1], levels[scale]);
            addWeightedLosses<<<grid, weightedThreads, 0, job.stream>>>(
                levels[scale], scale + 1 < scales, sums + WeightedSsim::placeOf(scale, lane), job.pair.map,
                lane == 0, 1.0F / float(channels));
        }
    }
    return {job.read(sums, count)};
}
