#pragma once

#include "plan/pass.h"
#include "steps/rank/square_kernels.h"

namespace texel::detail {

/// Runs the pass with the table's kernel for its radius. False, with nothing done, if there is none.
bool pickInSmallSquares(const host::SquareKernels::Table& table, const Neighbourhood& filter,
                        const host::Job& job);

} // namespace texel::detail
