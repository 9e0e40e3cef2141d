#include "metrics/flip/flip_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

void decodeClipped(Rgba* pixels, int count) {
    for (int i = 0; i < count; i += pixelsPerVector)
        store(pixels + i, math::decodeSrgb<VectorMaths>(clamp(load<Floats>(pixels + i), 0, 1)));
}

void exposeAndToneMap(Rgba* pixels, int count, const math::ColorMatrix& exposure) {
    const float* m = exposure.m;
    const Floats4 columns[]{{m[0], m[3], m[6], 0}, {m[1], m[4], m[7], 0}, {m[2], m[5], m[8], 0}};
    for (int i = 0; i < count; i += pixelsPerVector)
        store(pixels + i, math::flipToneMap(perPixel(&pixels[i].r, 4) * repeated(columns[0]) +
                                            perPixel(&pixels[i].g, 4) * repeated(columns[1]) +
                                            perPixel(&pixels[i].b, 4) * repeated(columns[2])));
}

void prepareFlipImage(const Rgba* pixels, int count, Rgba* colors, Rgba* features) {
    for (int i = 0; i < count; ++i) {
        const Rgba opponents = math::flipOpponents(pixels[i]);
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

const FlipKernels FlipKernels::TEXEL_INSTRUCTION_SET{
    {prepareFlip, finishFlip}, decodeClipped, exposeAndToneMap};

} // namespace texel::host
