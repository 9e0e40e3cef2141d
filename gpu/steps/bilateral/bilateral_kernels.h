#pragma once

#include "runtime/host/instruction_sets.h"
#include <cstddef>

namespace texel::host {

/// A row of results, and the planes around it. All have room to round its length up to 8.
struct BilateralRow {
    /// At the corner of the first square, with rows `pitch` apart: what is compared, and what is averaged.
    const float* guides[4];
    const float* values[4];
    std::size_t pitch;
    float* results[4];
    int length;
    int radius;
    float space;
    float range;
};

struct BilateralKernels {
    /// By the number of lanes.
    void (*row[5])(const BilateralRow&);
    static const BilateralKernels baseline, avx2;
};

} // namespace texel::host
