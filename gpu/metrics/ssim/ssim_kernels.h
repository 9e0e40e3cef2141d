#pragma once

#include "metrics/ssim/ssim_maths.h"
#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct SsimKernels {
    /// The mean loss of the channels; and each one's loss, or that of its contrast alone.
    WindowKernels mean, each, contrast;
    /// Of a row, which `losses` has room to round up to a block.
    void (*weighted)(const math::WeightedPlanes& planes, int y, bool isContrastOnly, float* losses);

    static const SsimKernels baseline, avx2;
};

} // namespace texel::host
