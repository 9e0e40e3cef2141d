#pragma once

#include "metrics/lane_filter.h"
#include "plan/survey.h"

namespace texel::detail {

/// The sum of 1 - SSIM.
double ssimLossOnCuda(cuda::SurveyJob& job, int lanes, const LaneFilter& window);

} // namespace texel::detail
