#include "metrics/vmaf/vmaf_kernels.h"

#include "runtime/host/vectors.h"

namespace texel::host {

namespace {

using math::vmafTap;
constexpr std::ptrdiff_t tileStride = VmafTile::stride;
constexpr int rowsAtOnce = 8;

/// The blur of a column of vectors, for several rows, which share their loads.
template <int Radius>
TEXEL_SHARED void blurDown(const float* from, float* to, bool isMean) {
    Floats sums[rowsAtOnce]{};
#pragma GCC unroll 24
    for (int y = -Radius; y < rowsAtOnce + Radius; ++y) {
        const Floats value = inRegister(load<Floats>(from + y * tileStride));
        TEXEL_UNROLL
        for (int row = 0; row < rowsAtOnce; ++row)
            if (y - row >= -Radius && y - row <= Radius)
                sums[row] += value * vmafTap<Radius>(y - row);
    }
    TEXEL_UNROLL
    for (int row = 0; row < rowsAtOnce; ++row)
        store(to + row * tileStride, isMean ? math::inSteps<math::blurSteps>(sums[row]) : sums[row]);
}

template <int Radius>
TEXEL_SHARED float blurAt(const float* at, std::ptrdiff_t step = 1) {
    float sum = at[0] * vmafTap<Radius>(0);
    TEXEL_UNROLL
    for (int i = 1; i <= Radius; ++i)
        sum += (at[-i * step] + at[i * step]) * vmafTap<Radius>(i);
    return sum;
}

template <int Radius>
math::Information informationIn(VmafTile a, VmafTile b, int width, int height, float gainLimit,
                                float* spare) {
    const VmafTile moments[math::vmafMoments]{
        a, b, {spare}, {spare + VmafTile::floats}, {spare + 2 * VmafTile::floats}};
    const auto blurred = [&](int moment, int row) {
        return VmafTile{spare + 3 * VmafTile::floats}.row(moment * rowsAtOnce + row);
    };
    constexpr int left = -VmafTile::margin;
    math::Information total{};
    for (int top = 0, ready = -Radius; top < height; top += rowsAtOnce) {
        for (; ready < top + rowsAtOnce + Radius; ++ready) {
            for (int x = left; x < width + Radius; x += lanes) {
                const auto first = load<Floats>(a.row(ready) + x);
                const auto second = load<Floats>(b.row(ready) + x);
                store(moments[2].row(ready) + x, first * first);
                store(moments[3].row(ready) + x, second * second);
                store(moments[4].row(ready) + x, first * second);
            }
        }
        for (int moment = 0; moment < math::vmafMoments; ++moment)
            for (int x = left; x < width + Radius; x += lanes)
                blurDown<Radius>(moments[moment].row(top) + x, blurred(moment, 0) + x, moment < 2);

        for (int row = 0; row < rowsAtOnce && top + row < height; ++row) {
            alignas(64) float means[math::vmafMoments][VmafTile::width];
            for (int moment = 0; moment < math::vmafMoments; ++moment) {
                const float* from = blurred(moment, row);
#pragma omp simd
                for (int x = 0; x < width; ++x)
                    means[moment][x] = blurAt<Radius>(from + x);
            }
            float kept = 0;
            float whole = 0;
#pragma omp simd reduction(+ : kept, whole)
            for (int x = 0; x < width; ++x) {
                kept += math::informationOf(means[0][x], means[1][x], means[2][x], means[3][x], means[4][x],
                                            gainLimit)
                            .kept;
                whole += math::informationOf(means[0][x], means[1][x], means[2][x], means[3][x], means[4][x],
                                             gainLimit)
                             .whole;
            }
            total = {total.kept + kept, total.whole + whole};
        }
    }
    return total;
}

template <int Radius>
void halveTile(VmafTile image, int width, int height, float* out, std::ptrdiff_t stride) {
    alignas(64) float line[tileStride];
    alignas(64) float whole[tileStride];
    for (int y = 0; y < height / 2; ++y) {
        const float* from = image.row(2 * y) - VmafTile::margin;
#pragma omp simd
        for (int x = 0; x < width + 2 * VmafTile::margin; ++x)
            line[x] = math::inSteps<math::blurSteps>(blurAt<Radius>(from + x, tileStride));
#pragma omp simd
        for (int x = 0; x < width; ++x)
            whole[x] = blurAt<Radius>(line + VmafTile::margin + x);
#pragma omp simd
        for (std::ptrdiff_t x = 0; x < width / 2; ++x)
            out[y * stride + x] = math::inSteps<math::blurSteps>(whole[2 * x]);
    }
}

template <bool IsFirstScale>
TEXEL_SHARED void waveletDown(const float* at, float& low, float& high) {
    const auto sample = [at](int row) {
        return IsFirstScale ? at[row * tileStride] - math::middleGrey : at[row * tileStride];
    };
    const math::WaveletDown<IsFirstScale> both(sample(-1), sample(0), sample(1), sample(2));
    low = both.low;
    high = both.high;
}

template <bool IsFirstScale>
TEXEL_SHARED void waveletAcross(const float* at, float& low, float& high) {
    const math::WaveletAcross<IsFirstScale> both(at[-1], at[0], at[1], at[2]);
    low = both.low;
    high = both.high;
}

/// Whole vectors are quicker than a loop's rest, and the tiles have room for them.
TEXEL_SHARED int inWholeVectors(int count) {
    return (count + lanes - 1) / lanes * lanes;
}

template <bool IsFirstScale>
void transformTile(VmafTile image, int width, int height, DetailTile bands) {
    alignas(64) float lines[2][tileStride]{};
    for (int y = -1; y <= height; ++y) {
        const float* from = image.row(2 * y) - VmafTile::margin;
#pragma omp simd
        for (int x = 0; x < inWholeVectors(2 * width + 2 * VmafTile::margin); ++x)
            waveletDown<IsFirstScale>(from + x, lines[0][x], lines[1][x]);
        for (int half = 0; half < 2; ++half) {
            float* low = bands.row(half, y) - 1;
            float* high = bands.row(half + 2, y) - 1;
#pragma omp simd
            for (std::ptrdiff_t x = 0; x < inWholeVectors(width + 2); ++x)
                waveletAcross<IsFirstScale>(lines[half] + VmafTile::margin - 2 + 2 * x, low[x], high[x]);
        }
    }
}

TEXEL_SHARED void splitAt(const float* a, float* b, const math::DetailRule& rule) {
    constexpr std::ptrdiff_t next = DetailTile::plane;
    const math::Detail kept =
        rule.split({a[next], a[2 * next], a[3 * next]}, {b[next], b[2 * next], b[3 * next]}, b[0]);
    b[next] = kept.h;
    b[2 * next] = kept.v;
    b[3 * next] = kept.d;
}

void splitTile(DetailTile a, DetailTile b, int width, int height, math::DetailRule rule) {
    for (int y = -1; y <= height; ++y) {
        const float* first = a.row(0, y) - 1;
        float* second = b.row(0, y) - 1;
#pragma omp simd
        for (int x = 0; x < inWholeVectors(width + 2); ++x)
            splitAt(first + x, second + x, rule);
    }
}

void addDetailOfRun(DetailTile a, DetailTile b, int x, int y, int count, math::DetailRule rule,
                    double* sums) {
    constexpr std::ptrdiff_t down = DetailTile::stride;
    alignas(64) float thresholds[DetailTile::stride];
    const float* masking = b.row(0, y) + x;
    const auto three = [](const float* at) { return at[-1] + at[0] + at[1]; };
#pragma omp simd
    for (int i = 0; i < count; ++i)
        thresholds[i] =
            three(masking + i - down) + three(masking + i) + three(masking + i + down) + masking[i];
    for (int band = 0; band < 3; ++band) {
        const float* original = a.row(band + 1, y) + x;
        const float* restored = b.row(band + 1, y) + x;
        const float sensitivity = band == 2 ? rule.diagonal : rule.straight;
        float kept = 0;
        float whole = 0;
#pragma omp simd reduction(+ : kept, whole)
        for (int i = 0; i < count; ++i) {
            kept += math::cubeAbove(restored[i], thresholds[i]);
            whole += math::cubeAbove(math::absolute(original[i]) * sensitivity, 0);
        }
        sums[band] += kept;
        sums[3 + band] += whole;
    }
}

float motionIn(VmafTile a, VmafTile b, int width, int height) {
    constexpr int radius = math::motionRadius;
    alignas(64) float line[tileStride];
    float sum = 0;
    for (int y = 0; y < height; ++y) {
        const float* first = a.row(y) - VmafTile::margin;
        const float* second = b.row(y) - VmafTile::margin;
#pragma omp simd
        for (int x = 0; x < width + 2 * VmafTile::margin; ++x)
            line[x] = blurAt<radius>(first + x, tileStride) - blurAt<radius>(second + x, tileStride);
#pragma omp simd reduction(+ : sum)
        for (int x = 0; x < width; ++x)
            sum += math::absolute(blurAt<radius>(line + VmafTile::margin + x));
    }
    return sum;
}

} // namespace

const VmafKernels VmafKernels::TEXEL_INSTRUCTION_SET{
    {informationIn<8>, informationIn<4>, informationIn<2>, informationIn<1>},
    {halveTile<4>, halveTile<2>, halveTile<1>},
    {transformTile<false>, transformTile<true>},
    splitTile,
    addDetailOfRun,
    motionIn};

} // namespace texel::host
