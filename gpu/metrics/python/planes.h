#pragma once

#include "plan/survey.h"

namespace texel::detail {

/// Writes A's planes and then B's, of the first lanes, without gaps.
void planesOnCuda(cuda::SurveyJob& job, int lanes, float* planes);

} // namespace texel::detail
