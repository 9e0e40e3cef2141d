#pragma once

#include "runtime/host/instruction_sets.h"
#include <cstddef>

namespace texel::host {

/// Picks one of the values in each small square, for a vector of samples at a time.
struct SquareKernels {
    /// Makes `rows` rows of `bytes` each, which must be `leastBytes` or more. The source starts at the corner
    /// of the first square.
    using Rows = void (*)(const std::byte* source, std::size_t sourcePitch, int pixelBytes, int bytes,
                          std::byte* result, std::size_t resultPitch);
    static constexpr int rows = 4;
    static constexpr int leastBytes = 32;
    static constexpr int largestRadius = 7;

    struct ForType {
        /// From a radius of 1. Null where there is none.
        Rows byRadius[largestRadius];
    };
    /// By Depth, up to floats.
    using Table = ForType[3];
    Table median, least, most;

    static const SquareKernels baseline, avx2;
};

} // namespace texel::host
