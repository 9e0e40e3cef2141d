#pragma once

#include "metrics/ssim/ssim_maths.h"
#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct SsimKernels : WindowKernels {
    static const SsimKernels baseline, avx2;
};

} // namespace texel::host
