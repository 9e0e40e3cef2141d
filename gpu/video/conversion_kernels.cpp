#include "video/conversion_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {

namespace {

template <typename Sample>
TEXEL_SHARED const Sample* rowOf(const VideoPlanes& planes, int plane, int y) {
    return reinterpret_cast<const Sample*>(planes.starts[plane] + planes.strides[plane] * y);
}

template <typename Sample>
void interpolateChroma(const math::Conversion& how, const VideoPlanes& planes, int plane, int y, float* spare,
                       float* out) {
    const math::Between down(y, how.stepDown, how.originDown, how.chromaHeight);
    const Sample* above = rowOf<Sample>(planes, plane, down.first);
    const Sample* below = rowOf<Sample>(planes, plane, down.second);
    const int count = how.chromaWidth;
    float* samples = how.stepAcross == 1 ? out : spare + 1;
#pragma omp simd
    for (int i = 0; i < count; ++i)
        samples[i] = down.of(above[i], below[i]);

    if (how.stepAcross == 2) {
        samples[-1] = samples[0];
        samples[count] = samples[count - 1];
        const float back = how.originAcross / 2;
#pragma omp simd
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            out[2 * i] = samples[i] + (samples[i - 1] - samples[i]) * back;
            out[2 * i + 1] = samples[i] + (samples[i + 1] - samples[i]) * (0.5F - back);
        }
    } else if (how.stepAcross > 2) {
        for (int x = 0; x < planes.width; ++x) {
            const math::Between across(x, how.stepAcross, how.originAcross, count);
            out[x] = across.of(samples[across.first], samples[across.second]);
        }
    }
}

/// Red, green, blue and alpha, from 0 to 1.
using Signals = float* const[4];

template <typename Sample>
void storeLevels(const Signals& signals, int width, void* out) {
    constexpr int bits = 8 * sizeof(Sample);
    const auto level = [&](int channel, std::ptrdiff_t x) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround would not vectorise.
        return std::uint32_t(int(signals[channel][x] * float((1 << bits) - 1) + 0.5F));
    };
    auto* words = static_cast<std::uint32_t*>(out);
#pragma omp simd
    for (std::ptrdiff_t x = 0; x < width; ++x) {
        if constexpr (bits == 8) {
            words[x] = level(0, x) | level(1, x) << 8 | level(2, x) << 16 | level(3, x) << 24;
        } else {
            words[2 * x] = level(0, x) | level(1, x) << 16;
            words[2 * x + 1] = level(2, x) | level(3, x) << 16;
        }
    }
}

void storeLight(const math::Conversion& how, const Signals& signals, int width, float* gains,
                math::Rgba* out) {
    for (int x = 0; x < width; ++x) {
        out[x] = {how.lightOf(signals[0][x]), how.lightOf(signals[1][x]), how.lightOf(signals[2][x]),
                  signals[3][x]};
        gains[x] = how.luminanceOf(out[x].r, out[x].g, out[x].b);
    }
    if (how.displayPeak == 0)
        return;
    for (int x = 0; x < width; x += lanes)
        store(gains + x,
              VectorMaths::pow(load<Floats>(gains + x), math::hlgExtraGamma - Floats{}) * how.displayPeak);
    for (int x = 0; x < width; ++x)
        out[x] = math::scaleColor(out[x], gains[x]);
}

template <typename Sample>
void convertSamples(const math::Conversion how, const VideoPlanes& planes, int y, float* scratch, void* out) {
    const int width = planes.width;
    const std::ptrdiff_t stride = width + 16;
    const Signals signals{scratch, scratch + stride, scratch + 2 * stride, scratch + 3 * stride};
    float* spare = scratch + 4 * stride;
    for (int plane = 1; plane < 3; ++plane) {
        if (how.hasChroma())
            interpolateChroma<Sample>(how, planes, plane, y, spare, signals[plane]);
        else
            __builtin_memset(signals[plane], 0, sizeof(float) * width);
    }
    const Sample* firsts = rowOf<Sample>(planes, 0, y);
    const Sample* alphas = rowOf<Sample>(planes, how.hasAlpha() ? how.planes - 1 : 0, y);
    const bool hasAlpha = how.hasAlpha();
#pragma omp simd
    for (int x = 0; x < width; ++x) {
        const float first = firsts[x];
        const float second = signals[1][x];
        const float third = signals[2][x];
        signals[0][x] = how.signal(0, first, second, third);
        signals[1][x] = how.signal(1, first, second, third);
        signals[2][x] = how.signal(2, first, second, third);
        signals[3][x] = 1;
    }
    for (int x = 0; hasAlpha && x < width; ++x)
        signals[3][x] = math::saturate(float(alphas[x]) * how.alphaScale);

    if (how.light)
        storeLight(how, signals, width, spare, static_cast<math::Rgba*>(out));
    else
        storeLevels<Sample>(signals, width, out);
}

void convertRow(const math::Conversion& how, const VideoPlanes& planes, int y, float* scratch, void* out) {
    (planes.areWide ? convertSamples<std::uint16_t> : convertSamples<std::uint8_t>)(how, planes, y, scratch,
                                                                                    out);
}

} // namespace

const ConversionKernels ConversionKernels::TEXEL_INSTRUCTION_SET{convertRow};

} // namespace texel::host
