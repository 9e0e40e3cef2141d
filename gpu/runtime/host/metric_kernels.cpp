// Compiled once for each instruction set, with TEXEL_METRIC_KERNEL_SET naming the table that it defines.
#include "runtime/host/metric_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

void toSrgb(Rgba* pixels, int count, const math::ColorMatrix& matrix) {
    for (int i = 0; i < count; ++i)
        pixels[i] = matrix(pixels[i]);
    for (int i = 0; i < count; i += pixelsPerVector) {
        const auto linear = load<Floats>(pixels + i);
        store(pixels + i, withAlphas(math::encodeSrgb<VectorMaths>(linear), linear));
    }
}

RowErrors errors(const Rgba* a, Rgba* b, int count, float noiseFloor) {
    Floats squared{};
    Floats largest{};
    Ints differing{};
    Ints transparent{};
    Ints outOfRange{};
    for (int i = 0; i < count; i += lanes) {
        Floats first[4];
        Floats second[4];
        loadChannels(a + i, first);
        loadChannels(b + i, second);
        Floats worst{};
        TEXEL_UNROLL
        for (int c = 0; c < 4; ++c) {
            const Floats error = math::absolute(second[c] - first[c]);
            const Floats counted = error > noiseFloor ? error : Floats{};
            squared += counted * counted;
            worst = math::larger(worst, counted);
            outOfRange |=
                math::larger(math::absolute(first[c] - 0.5F), math::absolute(second[c] - 0.5F)) > 0.50001F;
        }
        largest = math::larger(largest, worst);
        differing -= worst > 0.0F;
        transparent |= (first[3] < 1.0F) | (second[3] < 1.0F);
        for (int j = i; j < i + lanes; j += pixelsPerVector)
            store(b + j, load<Floats>(b + j) - load<Floats>(a + j));
    }
    RowErrors row{};
    for (int lane = 0; lane < lanes; ++lane) {
        row.squaredError += squared[lane];
        row.maxError = math::larger(row.maxError, largest[lane]);
        row.differing += differing[lane];
        row.transparent |= transparent[lane] != 0;
        row.outOfRange |= outOfRange[lane] != 0;
    }
    return row;
}

void prepareSsim(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch) {
    for (int i = 0; i < count; i += pixelsPerVector) {
        // math::ssimMoments for all channels at once, then turned from moments by channel to the reverse.
        const Floats first = clamp(load<Floats>(a + i), 0, 1);
        const Floats second = clamp(load<Floats>(b + i), 0, 1);
        const Floats sum = first + second - 1.0F;
        const Floats difference = first - second;
        Floats moments[4]{sum, difference, sum * sum, difference * difference};
        transposePixels(moments);
        TEXEL_UNROLL
        for (int c = 0; c < 4; ++c)
            store(planes + c * pitch + i, moments[c]);
    }
}

void prepareFlipImage(const Rgba* pixels, int count, Rgba* colors, Rgba* features) {
    for (int i = 0; i < count; i += pixelsPerVector)
        store(colors + i, math::decodeSrgb<VectorMaths>(clamp(load<Floats>(pixels + i), 0, 1)));
    for (int i = 0; i < count; ++i) {
        const Rgba opponents = math::flipOpponents(colors[i]);
        colors[i] = opponents;
        store(features + i, opponents.r - Floats4{});
    }
}

void prepareFlip(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch) {
    prepareFlipImage(a, count, planes, planes + pitch);
    prepareFlipImage(b, count, planes + 2 * pitch, planes + 3 * pitch);
}

void filterLanes(const Rgba* const* rows, const Rgba* weights, int taps, int count, Rgba* out) {
    constexpr int vectors = 8;
    for (int x = 0; x < count; x += vectors * pixelsPerVector) {
        Floats sums[vectors]{};
        for (int tap = 0; tap < taps; ++tap) {
            const Floats weight = repeated(load<Floats4>(weights + tap));
            TEXEL_UNROLL
            for (int v = 0; v < vectors; ++v)
                sums[v] += load<Floats>(rows[tap] + x + v * pixelsPerVector) * weight;
        }
        TEXEL_UNROLL
        for (int v = 0; v < vectors; ++v)
            store(out + x + v * pixelsPerVector, sums[v]);
    }
}

void finishSsim(const Rgba* planes, int pitch, int channels, int count, float* out) {
    for (int i = 0; i < count; i += lanes) {
        Floats loss{};
        for (int c = 0; c < channels; ++c) {
            Floats m[4];
            loadChannels(planes + c * pitch + i, m);
            loss += math::ssimLoss(m[0], m[1], m[2], m[3]);
        }
        store(out + i, loss / float(channels));
    }
}

void finishFlip(const Rgba* planes, int pitch, int, int count, float* out) {
    for (int i = 0; i < count; i += lanes) {
        Floats colors[2][4];
        Floats features[2][4];
        TEXEL_UNROLL
        for (int image = 0; image < 2; ++image) {
            loadChannels(planes + 2 * image * pitch + i, colors[image]);
            loadChannels(planes + (2 * image + 1) * pitch + i, features[image]);
        }
        store(out + i, math::flipError<VectorMaths>(colors, features));
    }
}

} // namespace

extern const MetricKernels TEXEL_METRIC_KERNEL_SET;
const MetricKernels TEXEL_METRIC_KERNEL_SET{toSrgb,      errors,     prepareSsim, prepareFlip,
                                            filterLanes, finishSsim, finishFlip};

} // namespace texel::host
