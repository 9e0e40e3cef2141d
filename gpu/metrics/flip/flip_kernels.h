#pragma once

#include "metrics/flip/flip_maths.h"
#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct FlipKernels : WindowKernels {
    static const FlipKernels baseline, avx2;
};

} // namespace texel::host
