#include "metrics/luma/luma_kernels.h"

namespace texel::host {

namespace {

template <typename Sample>
void scaledSamples(const Sample* samples, int count, float scale, float* out) {
#pragma omp simd
    for (int i = 0; i < count; ++i)
        out[i] = float(samples[i]) * scale;
}

void addValues(const float* values, int count, float* sums) {
#pragma omp simd
    for (int i = 0; i < count; ++i)
        sums[i] += values[i];
}

} // namespace

const LumaKernels LumaKernels::TEXEL_INSTRUCTION_SET{scaledSamples<std::uint8_t>,
                                                     scaledSamples<std::uint16_t>, addValues};

} // namespace texel::host
