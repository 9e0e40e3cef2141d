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

/// Of whole numbers.
struct LevelErrors {
    std::uint64_t squares;
    int widest;
    int differing;
    int least;
    int most;
};

struct ErrorKernels {
    LevelErrors (*errors8)(const std::uint8_t* a, const std::uint8_t* b, int count);
    LevelErrors (*errors16)(const std::uint16_t* a, const std::uint16_t* b, int count);
    /// Also leaves b - a in `b`. The padding of both rows must be equal and opaque.
    RowErrors (*errors)(const Rgba* a, Rgba* b, int count, float noiseFloor);

    static const ErrorKernels baseline, avx2;
};

} // namespace texel::host
