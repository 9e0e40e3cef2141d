#pragma once

#include "plan/pass.h"

namespace texel::detail {

/// A weight is 2 to the power of -(space * distance^2 + range * difference^2).
struct Falloff {
    float space;
    float range;
    /// Scales the colours that are compared, so that a grey counts once and not three times.
    float colorShare;
};

void bilateralOnCuda(const Neighbourhood& filter, Falloff falloff, cuda::FilterJob& job);

} // namespace texel::detail
