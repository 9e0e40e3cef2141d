#pragma once

#include "plan/lane_filter.h"
#include "plan/survey.h"

namespace texel::detail {

/// Both have the same radius.
struct FlipFilters {
    explicit FlipFilters(double pixelsPerDegree);
    LaneFilter color;
    LaneFilter feature;
};

/// Each exposure takes Reading::Light to the linear sRGB that is then tone-mapped, and a pixel has its
/// largest error under any. Without exposures, it is LDR-FLIP of encoded sRGB.
using Exposures = std::vector<math::ColorMatrix>;

double flipSumOnCuda(cuda::SurveyJob& job, const FlipFilters& filters, const Exposures& exposures,
                     float ground);

} // namespace texel::detail
