#include "runtime/cuda/filter_job.h"
#include "runtime/cuda/kernels/pixels.cuh"
#include "steps/rank/rank.h"

namespace texel::cuda {

namespace {

constexpr int presentBlock = 16;

/// The present values of one lane of a square, as they lie on either side of a pivot.
struct Split {
    int count = 0;
    int notAbove = 0;
    float largestNotAbove = -INFINITY;
    float leastAbove = INFINITY;
    float least = INFINITY;
    float most = -INFINITY;
};

__device__ Split splitAt(const Band& band, int radius, int x, int y, int lane, float pivot) {
    const KernelInput& source = band.source;
    Split split;
    for (int row = y - radius; row <= y + radius; ++row) {
        const float v = coordinate(row, source.size.height, band.edge);
        for (int column = x - radius; column <= x + radius; ++column) {
            const auto p = tex2D<float4>(source.texture, coordinate(column, source.size.width, band.edge), v);
            const float value = lane == 0 ? p.x : lane == 1 ? p.y : lane == 2 ? p.z : p.w;
            if (value == math::absentMark)
                continue;
            ++split.count;
            split.least = fminf(split.least, value);
            split.most = fmaxf(split.most, value);
            split.notAbove += value <= pivot;
            if (value <= pivot)
                split.largestNotAbove = fmaxf(split.largestNotAbove, value);
            else
                split.leastAbove = fminf(split.leastAbove, value);
        }
    }
    return split;
}

/// Halves the span that holds the median, and draws its ends in to values that occur, until they meet.
__device__ float medianAt(const Band& band, int radius, int x, int y, int lane, bool splitsTies) {
    const Split all = splitAt(band, radius, x, y, lane, INFINITY);
    const int rank = (all.count + 1) / 2;
    float low = all.least;
    for (float high = all.most; low < high;) {
        const float middle = low / 2 + high / 2;
        const Split split = splitAt(band, radius, x, y, lane, middle >= low && middle < high ? middle : low);
        if (split.notAbove >= rank)
            high = split.largestNotAbove;
        else
            low = split.leastAbove;
    }
    if (all.count == 0 || !splitsTies || all.count % 2 == 1)
        return all.count == 0 ? 0 : low;
    const Split last = splitAt(band, radius, x, y, lane, low);
    return last.notAbove > rank ? low : low / 2 + last.leastAbove / 2;
}

__global__ void medianOfPresent(const __grid_constant__ Band band, int radius, bool splitsTies) {
    const int x = blockIdx.x * presentBlock + threadIdx.x;
    const int y = band.rows.y + blockIdx.y * presentBlock + threadIdx.y;
    if (x >= band.rows.right() || y >= band.rows.bottom())
        return;
    float lanes[4]{0, 0, 0, 1};
    for (int lane = 0; lane < band.lanes; ++lane)
        lanes[lane] = medianAt(band, radius, x, y, lane, splitsTies);
    write(band.target, x, y, {lanes[0], lanes[1], lanes[2], lanes[3]});
}

} // namespace

} // namespace texel::cuda

void texel::detail::medianOfPresentOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    const double side = 2 * filter.reach + 1;
    job.forEachBand(job.whole, 200 * side * side * filter.lanes, [&](const Band& band) {
        medianOfPresent<<<gridFor(band.rows.size(), presentBlock, presentBlock),
                          dim3(presentBlock, presentBlock), 0, job.stream>>>(band, filter.reach,
                                                                             filter.splitsTies);
    });
}
