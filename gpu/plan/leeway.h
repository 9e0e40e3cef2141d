#pragma once

#include "plan/pass.h"

#include <span>

namespace texel::detail {

/// For a Resample whose result is seen through this curve, in 8 bits.
Leeway leewayUnder(const TransferCurve& curve);

/// Marks the passes at the end of a plan whose rounding cannot be seen in its result.
void grantLeeway(std::span<Pass> passes);

} // namespace texel::detail
