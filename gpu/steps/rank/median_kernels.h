#pragma once

#include "runtime/host/instruction_sets.h"
#include <cstddef>

namespace texel::host {

struct MedianKernels {
    /// The medians of `rows` rows of `count` floats, whose pixels are `channels` apart. The source starts at
    /// the corner of the first square, and both need room to round `count` up to 8.
    using Rows = void (*)(const float* source, std::size_t sourcePitch, int channels, int count,
                          float* result, std::size_t resultPitch);
    static constexpr int rows = 4;
    static constexpr int leastRadius = 3;
    static constexpr int largestRadius = 5;
    Rows byRadius[largestRadius - leastRadius + 1];
    static const MedianKernels baseline, avx2;
};

} // namespace texel::host
