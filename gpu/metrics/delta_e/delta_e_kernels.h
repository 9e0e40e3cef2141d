#pragma once

#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct DeltaEKernels {
    PixelKernel errors;

    static const DeltaEKernels baseline, avx2;
};

} // namespace texel::host
