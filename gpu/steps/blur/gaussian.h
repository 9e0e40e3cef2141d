#pragma once

#include "plan/plan.h"

namespace texel::detail {

/// A Gaussian blur as one Resample, or for a large sigma as two; or none if sigma is too small to matter.
std::vector<Resample> gaussianResamples(Size size, double sigma, Edge edge,
                                        const Planner::Precision& precision, int widestDirect);

} // namespace texel::detail
