#pragma once

#include "math/samples.h"

namespace texel::cuda {
struct BandJob;
}

namespace texel::detail {

void medianOnCuda(const cuda::BandJob& job, int radius);

/// Whole numbers in the order of the floats that they stand for.
TEXEL_SHARED unsigned rankKey(float value) {
    const auto bits = math::sameBits<unsigned>(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

TEXEL_SHARED float valueOfRankKey(unsigned key) {
    return math::sameBits<float>(key >> 31 != 0 ? key & ~(1U << 31) : ~key);
}

} // namespace texel::detail
