#pragma once

#include "plan/survey.h"

namespace texel::detail {

/// The bins of red, then of green and blue.
Totals histogramOnCuda(cuda::SurveyJob& job);

} // namespace texel::detail
