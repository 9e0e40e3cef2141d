#include "metrics/ssim/ssim_kernels.h"

#include "runtime/host/vector_maths.h"

namespace texel::host {
namespace {

void prepareSsim(const Rgba* a, const Rgba* b, int count, Rgba* planes, int pitch) {
    for (int i = 0; i < count; i += pixelsPerVector) {
        // math::ssimMoments for all channels at once, then turned from moments by channel to the reverse.
        const auto first = load<Floats>(a + i);
        const auto second = load<Floats>(b + i);
        const Floats sum = first + second - 1.0F;
        const Floats difference = first - second;
        Floats moments[4]{sum, difference, sum * sum, difference * difference};
        transposePixels(moments);
        TEXEL_UNROLL
        for (int c = 0; c < 4; ++c)
            store(planes + c * pitch + i, moments[c]);
    }
}

void weightedLosses(const math::WeightedPlanes& planes, int y, bool isContrastOnly, float* losses) {
    for (int x = 0; x < planes.size.width; x += lanes)
        store(losses + x,
              planes.lossAt<Floats>(x, y, isContrastOnly, [](const float* at) { return load<Floats>(at); }));
}

template <bool ContrastOnly>
void finishEach(const Rgba* planes, int pitch, int channels, int count, float* out) {
    for (int c = 0; c < channels; ++c) {
        for (int i = 0; i < count; i += lanes) {
            Floats m[4];
            loadChannels(planes + c * pitch + i, m);
            store(out + c * count + i, ContrastOnly ? math::contrastLoss(m[0], m[1], m[2], m[3])
                                                    : math::ssimLoss(m[0], m[1], m[2], m[3]));
        }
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

} // namespace

const SsimKernels SsimKernels::TEXEL_INSTRUCTION_SET{{prepareSsim, finishSsim},
                                                     {prepareSsim, finishEach<false>, 4},
                                                     {prepareSsim, finishEach<true>, 4},
                                                     weightedLosses};

} // namespace texel::host
