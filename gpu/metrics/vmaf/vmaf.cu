#include "metrics/vmaf/vmaf.h"

#include "metrics/luma/luma.cuh"

namespace texel::cuda {
namespace {

using math::vmafTap;

constexpr int vmafThreads = 256;
constexpr int vmafColumns = 64;
constexpr int vmafRows = 16;

/// Both images at one scale, A's sample beside B's.
struct VmafLevel {
    float2* samples;
    int width;
    int height;

    __device__ float2& at(int x, int y) const { return samples[std::size_t(y) * width + x]; }
    __device__ bool holds(int x, int y) const { return x < width && y < height; }
    Size size() const { return {width, height}; }
};

VmafLevel newLevel(SurveyJob& job, Size size) {
    return {job.scratch<float2>(size.pixels()), size.width, size.height};
}

/// Calls `work` for each of the thread's places in its block's tile.
template <typename Work>
__device__ __forceinline__ void overVmafTile(int width, int height, Work work) {
    const int x = blockIdx.x * vmafColumns + threadIdx.x % vmafColumns;
    for (int row = threadIdx.x / vmafColumns; row < vmafRows; row += vmafThreads / vmafColumns)
        if (const int y = blockIdx.y * vmafRows + row; x < width && y < height)
            work(x, y);
}

dim3 vmafGrid(Size size) {
    return gridFor(size, vmafColumns, vmafRows);
}

__global__ void loadLuma(const __grid_constant__ Pair pair, detail::LumaRule a, detail::LumaRule b,
                         VmafLevel level) {
    overVmafTile(level.width, level.height, [&](int x, int y) {
        level.at(x, y) = {fetchLuma(pair.a, a, pair.region.x + x, pair.region.y + y),
                          fetchLuma(pair.b, b, pair.region.x + x, pair.region.y + y)};
    });
}

/// A thread blurs four rows of one column, and then four pixels of one row.
template <int Radius>
__global__ void __launch_bounds__(vmafThreads)
    sumInformation(VmafLevel level, float gainLimit, double* sums) {
    constexpr int group = 4;
    constexpr int span = vmafColumns + 2 * Radius;
    constexpr int run = (group + 2 * Radius + 3) / 4 * 4;
    __shared__ __align__(16) float blurred[math::vmafMoments][vmafRows][vmafColumns - group + run];
    const int left = blockIdx.x * vmafColumns;
    const int top = blockIdx.y * vmafRows;

    for (int item = threadIdx.x; item < span * vmafRows / group; item += vmafThreads) {
        const int x = math::mirrored(left + item % span - Radius, level.width);
        const int first = item / span * group;
        float means[group][math::vmafMoments]{};
#pragma unroll
        for (int i = -Radius; i < group + Radius; ++i) {
            const float2 p = level.at(x, math::mirrored(top + first + i, level.height));
            const float moments[]{p.x, p.y, p.x * p.x, p.y * p.y, p.x * p.y};
#pragma unroll
            for (int row = 0; row < group; ++row)
#pragma unroll
                for (int m = 0; m < math::vmafMoments; ++m)
                    if (i - row >= -Radius && i - row <= Radius)
                        means[row][m] += moments[m] * vmafTap<Radius>(i - row);
        }
#pragma unroll
        for (int row = 0; row < group; ++row)
#pragma unroll
            for (int m = 0; m < math::vmafMoments; ++m)
                blurred[m][first + row][item % span] =
                    m < 2 ? math::inSteps<math::blurSteps>(means[row][m]) : means[row][m];
    }
    __syncthreads();

    const int column = threadIdx.x % (vmafColumns / group) * group;
    const int row = threadIdx.x / (vmafColumns / group);
    float means[group][math::vmafMoments]{};
#pragma unroll
    for (int m = 0; m < math::vmafMoments; ++m) {
        float values[run];
#pragma unroll
        for (int i = 0; i < run; i += 4)
            *reinterpret_cast<float4*>(values + i) =
                *reinterpret_cast<const float4*>(&blurred[m][row][column + i]);
#pragma unroll
        for (int x = 0; x < group; ++x)
#pragma unroll
            for (int i = -Radius; i <= Radius; ++i)
                means[x][m] += values[x + Radius + i] * vmafTap<Radius>(i);
    }
    math::Information total{};
#pragma unroll
    for (int x = 0; x < group; ++x) {
        const float* m = means[x];
        const math::Information own = math::informationOf(m[0], m[1], m[2], m[3], m[4], gainLimit);
        if (level.holds(left + column + x, top + row))
            total = {total.kept + own.kept, total.whole + own.whole};
    }
    addToTotal(sums + detail::KeptInformation, total.kept);
    addToTotal(sums + detail::WholeInformation, total.whole);
}

__device__ __forceinline__ float2 addWeighted(float2 sum, float2 value, float weight) {
    return {sum.x + value.x * weight, sum.y + value.y * weight};
}

template <int Radius>
__device__ __forceinline__ float2 blurredAt(const VmafLevel& level, int x, int y) {
    const auto rounded = [](float2 p) {
        return float2{math::inSteps<math::blurSteps>(p.x), math::inSteps<math::blurSteps>(p.y)};
    };
    float2 sum{};
#pragma unroll
    for (int i = -Radius; i <= Radius; ++i) {
        float2 column{};
#pragma unroll
        for (int j = -Radius; j <= Radius; ++j)
            column = addWeighted(
                column, level.at(math::mirrored(x + i, level.width), math::mirrored(y + j, level.height)),
                vmafTap<Radius>(j));
        sum = addWeighted(sum, rounded(column), vmafTap<Radius>(i));
    }
    return rounded(sum);
}

template <int Radius>
__global__ void halveLevel(VmafLevel level, VmafLevel half) {
    overVmafTile(half.width, half.height,
                 [&](int x, int y) { half.at(x, y) = blurredAt<Radius>(level, 2 * x, 2 * y); });
}

__global__ void sumMotion(VmafLevel level, double* sum) {
    float mine = 0;
    overVmafTile(level.width, level.height, [&](int x, int y) {
        const float2 p = blurredAt<math::motionRadius>(level, x, y);
        mine += fabsf(p.x - p.y);
    });
    addToTotal(sum, mine);
}

template <bool IsFirstScale>
__device__ __forceinline__ math::Detail transformed(const float (&pixels)[4][4], float& coarse) {
    const auto down = [&](int i) {
        return math::WaveletDown<IsFirstScale>(pixels[0][i], pixels[1][i], pixels[2][i], pixels[3][i]);
    };
    const math::WaveletDown<IsFirstScale> columns[]{down(0), down(1), down(2), down(3)};
    const math::WaveletAcross<IsFirstScale> low(columns[0].low, columns[1].low, columns[2].low,
                                                columns[3].low);
    const math::WaveletAcross<IsFirstScale> high(columns[0].high, columns[1].high, columns[2].high,
                                                 columns[3].high);
    coarse = low.low;
    return {high.low, low.high, high.high};
}

__device__ bool liesIn(Rect part, int x, int y) {
    return x >= part.x && y >= part.y && x < part.x + part.width && y < part.y + part.height;
}

__device__ void addCubes(math::Detail& cubes, math::Detail value, float threshold) {
    cubes = {cubes.h + math::cubeAbove(value.h, threshold), cubes.v + math::cubeAbove(value.v, threshold),
             cubes.d + math::cubeAbove(value.d, threshold)};
}

__device__ void addToTotals(double* sums, math::Detail cubes) {
    addToTotal(sums, cubes.h);
    addToTotal(sums + 1, cubes.v);
    addToTotal(sums + 2, cubes.d);
}

/// `restored` gets the three bands, and their masking.
template <bool IsFirstScale>
__global__ void splitDetail(VmafLevel level, VmafLevel coarse, Rect middle, math::DetailRule rule,
                            float4* restored, double* sums) {
    math::Detail cubes{};
    overVmafTile(coarse.width, coarse.height, [&](int x, int y) {
        float a[4][4];
        float b[4][4];
#pragma unroll
        for (int i = 0; i < 16; ++i) {
            const float2 p = level.at(math::mirroredForDetail(2 * x - 1 + i % 4, level.width),
                                      math::mirroredForDetail(2 * y - 1 + i / 4, level.height));
            a[i / 4][i % 4] = p.x - (IsFirstScale ? math::middleGrey : 0);
            b[i / 4][i % 4] = p.y - (IsFirstScale ? math::middleGrey : 0);
        }
        float2 low;
        float masking;
        const math::Detail original = transformed<IsFirstScale>(a, low.x);
        const math::Detail kept = rule.split(original, transformed<IsFirstScale>(b, low.y), masking);
        coarse.at(x, y) = low;
        restored[std::size_t(y) * coarse.width + x] = {kept.h, kept.v, kept.d, masking};
        if (liesIn(middle, x, y))
            addCubes(cubes, rule.seen(original.h, original.v, original.d), 0);
    });
    addToTotals(sums + detail::WholeDetail, cubes);
}

__global__ void sumRestored(const float4* restored, Size band, Rect middle, double* sums) {
    const auto at = [&](int x, int y) -> const float4& {
        return restored[std::size_t(math::mirroredForDetail(y, band.height)) * band.width +
                        math::mirroredForDetail(x, band.width)];
    };
    math::Detail cubes{};
    overVmafTile(middle.width, middle.height, [&](int column, int row) {
        const float4 own = at(middle.x + column, middle.y + row);
        float threshold = own.w;
#pragma unroll
        for (int i = 0; i < 9; ++i)
            threshold += at(middle.x + column - 1 + i % 3, middle.y + row - 1 + i / 3).w;
        addCubes(cubes, {own.x, own.y, own.z}, threshold);
    });
    addToTotals(sums + detail::KeptDetail, cubes);
}

VmafLevel lumaOf(SurveyJob& job, const detail::LumaRules& luma) {
    const VmafLevel level = newLevel(job, job.pair.region.size());
    loadLuma<<<vmafGrid(level.size()), vmafThreads, 0, job.stream>>>(job.pair, luma.a, luma.b, level);
    return level;
}

template <int Radius>
void launchInformation(SurveyJob& job, VmafLevel level, float gainLimit, double* sums) {
    sumInformation<Radius><<<vmafGrid(level.size()), vmafThreads, 0, job.stream>>>(level, gainLimit, sums);
    if constexpr (Radius > 1) {
        const VmafLevel half = newLevel(job, detail::halvedDown(level.size()));
        halveLevel<Radius / 2><<<vmafGrid(half.size()), vmafThreads, 0, job.stream>>>(level, half);
        launchInformation<Radius / 2>(job, half, gainLimit, sums + detail::vmafSumsPerScale);
    }
}

} // namespace
} // namespace texel::cuda

std::vector<double> texel::detail::vmafSumsOnCuda(cuda::SurveyJob& job, const VmafSettings& settings) {
    using namespace cuda;
    double* totals = job.zeroed<double>(math::vmafScales * vmafSumsPerScale);
    VmafLevel level = lumaOf(job, settings.luma);
    launchInformation<8>(job, level, settings.gainLimit, totals);

    float4* restored = job.scratch<float4>(halvedUp(level.size()).pixels());
    for (int scale = 0; scale < math::vmafScales; ++scale) {
        double* sums = totals + scale * vmafSumsPerScale;
        const VmafLevel coarse = newLevel(job, halvedUp(level.size()));
        const Rect middle = middleOf(coarse.size());
        (scale == 0 ? splitDetail<true>
                    : splitDetail<false>)<<<vmafGrid(coarse.size()), vmafThreads, 0, job.stream>>>(
            level, coarse, middle, settings.detailRule(scale), restored, sums);
        sumRestored<<<vmafGrid(middle.size()), vmafThreads, 0, job.stream>>>(restored, coarse.size(), middle,
                                                                             sums);
        level = coarse;
    }
    return job.read(totals, math::vmafScales * vmafSumsPerScale);
}

double texel::detail::motionOnCuda(cuda::SurveyJob& job, const LumaRules& luma) {
    using namespace cuda;
    double* sum = job.zeroed<double>(1);
    const VmafLevel level = lumaOf(job, luma);
    sumMotion<<<vmafGrid(level.size()), vmafThreads, 0, job.stream>>>(level, sum);
    return job.read(sum, 1)[0];
}
