#include "metrics/flip/flip_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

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

const FlipKernels FlipKernels::TEXEL_INSTRUCTION_SET{{prepareFlip, finishFlip}};

} // namespace texel::host
