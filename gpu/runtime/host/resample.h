#pragma once

#include "runtime/host/passes.h"

namespace texel::host {

/// For the columns that are needed of a Resample pass.
detail::WeightTable weightsAcross(const detail::Pass& pass);
/// Runs such a pass in one trip, so that parts of it with the same columns can share their weights.
void resampleWith(const detail::WeightTable& across, const Job& job);

} // namespace texel::host
