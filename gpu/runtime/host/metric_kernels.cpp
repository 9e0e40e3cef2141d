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

} // namespace

const MetricKernels MetricKernels::TEXEL_INSTRUCTION_SET{host::toSrgb, host::filterLanes};

} // namespace texel::host
