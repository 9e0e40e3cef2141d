#include "metrics/statistics/tally.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

using detail::tallySums;

constexpr int tallyThreads = 256;
constexpr int tallyColumns = 64;
constexpr int tallyRows = 512;
constexpr int rowStep = tallyThreads / tallyColumns;

struct DeviceTally {
    double sums[4 * tallySums];
    Maximum maxima[8];
};

template <typename Number>
__device__ void addTally(const detail::Tally<Number>& tally, int channel, DeviceTally* totals) {
#pragma unroll
    for (int i = 0; i < tallySums; ++i)
        if (const double value = tally.total(i); __syncthreads_or(value != 0))
            addExactly(&totals->sums[channel * tallySums + i], value);
    offerTo(&totals->maxima[2 * channel], tally.most);
    offerTo(&totals->maxima[2 * channel + 1], -tally.least);
}

/// A thread takes all four channels of packed pixels. For loose ones, the grid is as deep as they have
/// channels.
template <Depth D, typename Number, int Bytes, bool IsPacked>
__global__ void __launch_bounds__(tallyThreads)
    tally(const __grid_constant__ MeasuredSource image, Rect region,
          const __grid_constant__ detail::TallyRule rule, DeviceTally* totals) {
    constexpr int channels = IsPacked ? 4 : 1;
    constexpr int batch = IsPacked && Bytes == 4 ? 4 : 8;
    const int column = blockIdx.x * tallyColumns + threadIdx.x % tallyColumns;
    const int element = (region.x + column) * gridDim.z + blockIdx.z;
    const bool holdsFloats = D == Depth::F32 && gridDim.z == 1;
    detail::Tally<Number> tallies[channels];
#pragma unroll
    for (int c = 0; c < channels; ++c)
        tallies[c].start(rule, c + blockIdx.z);
    const int end = column < region.width ? min((blockIdx.y + 1) * tallyRows, region.height) : 0;
    for (int row = blockIdx.y * tallyRows + threadIdx.x / tallyColumns; row < end; row += batch * rowStep) {
        uint4 words[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i)
            words[i] = fetchWords(image.source, holdsFloats, element, region.y + row + i * rowStep);
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            if (row + i * rowStep >= end)
                break;
#pragma unroll
            for (int c = 0; c < channels; ++c)
                tallies[c].add(
                    detail::tallied<D, Number>(image.numbers, IsPacked ? packedSample(words[i], Bytes, c)
                                                                       : looseSample(words[i], Bytes)));
        }
    }
#pragma unroll
    for (int c = 0; c < channels; ++c)
        addTally(tallies[c], c + blockIdx.z, totals);
}

} // namespace
} // namespace texel::cuda

texel::detail::Totals texel::detail::tallyOnCuda(cuda::SurveyJob& job, const TallyRule& rule) {
    using namespace cuda;
    const MeasuredSource& image = job.pair.a;
    DeviceTally* totals = job.zeroed<DeviceTally>(1);
    dim3 grid = gridFor(job.pair.region.size(), tallyColumns, tallyRows);
    grid.z = image.source.isPacked ? 1 : image.source.channels;
    withTallyTypes(image.numbers, [&](auto depth, auto number) {
        constexpr Depth d = decltype(depth)::value;
        constexpr int bytes = traitsOf(d).bytes;
        using Number = decltype(number);
        const auto kernel =
            image.source.isPacked ? tally<d, Number, bytes, d <= Depth::F32> : tally<d, Number, bytes, false>;
        kernel<<<grid, tallyThreads, 0, job.stream>>>(image, job.pair.region, rule, totals);
    });
    const DeviceTally all = job.read(totals, 1)[0];
    Totals found{{std::begin(all.sums), std::end(all.sums)}};
    for (const Maximum& maximum : all.maxima)
        found.maxima.push_back(maximum.value());
    return found;
}
