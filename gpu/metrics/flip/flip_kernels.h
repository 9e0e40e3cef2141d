#pragma once

#include "metrics/flip/flip_maths.h"
#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct FlipKernels : WindowKernels {
    /// Both give the clipped linear light that `prepare` takes.
    void (*decode)(Rgba* pixels, int count);
    void (*expose)(Rgba* pixels, int count, const math::ColorMatrix& exposure);

    static const FlipKernels baseline, avx2;
};

} // namespace texel::host
