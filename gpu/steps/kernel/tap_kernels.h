#pragma once

#include "runtime/host/instruction_sets.h"

namespace texel::host {

/// A place in the source, and its weights in two rows of sums, one above the other.
struct Tap {
    int row;
    /// In floats.
    int offset;
    float weights[2];
};

/// Loads limit such sums, so a tap serves both rows where it can. Taps are listed in this order, so that a
/// pixel's sum rounds alike in either row.
struct TapCounts {
    int upper, both, lower;
};

struct TapKernels {
    static constexpr int leastCount = 48;
    /// Makes two rows of `count` floats, with 1 in every fourth if `isOpaque`. False if a sum may not be
    /// finite.
    bool (*sum)(const float* const* rows, const Tap* taps, TapCounts counts, int count, bool isOpaque,
                float* const* results);

    static const TapKernels baseline, avx2;
};

} // namespace texel::host
