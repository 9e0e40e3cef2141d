#pragma once

#include "metrics/lane_filter.h"
#include "plan/survey.h"

namespace texel::detail {

/// Both have the same radius.
struct FlipFilters {
    explicit FlipFilters(double pixelsPerDegree);
    LaneFilter color;
    LaneFilter feature;
};

double flipSumOnCuda(cuda::SurveyJob& job, const FlipFilters& filters);

} // namespace texel::detail
