#pragma once

#include "runtime/host/metric_kernels.h"

namespace texel::host {

struct RowErrors {
    float squaredError;
    float maxError;
    int differing;
    bool transparent;
    float farthest;
};

struct ErrorKernels {
    /// Also leaves b - a in `b`. The padding of both rows must be equal and opaque.
    RowErrors (*errors)(const Rgba* a, Rgba* b, int count, float noiseFloor);

    static const ErrorKernels baseline, avx2;
};

} // namespace texel::host
