#pragma once

#include "metrics/ssim/ssim_maths.h"
#include "plan/lane_filter.h"
#include "plan/survey.h"

namespace texel::detail {

LaneFilter ssimWindow();

/// From the middle of 0 to 1.
constexpr double farthestForQuickSsim = 1.5;

/// The windows that fit in an image.
inline double ssimWindowsIn(Size size) {
    return double(size.width - 2 * math::ssimRadius) * (size.height - 2 * math::ssimRadius);
}

/// The sum of 1 - SSIM. With no lanes, it is that of luma.
double ssimLossOnCuda(cuda::SurveyJob& job, int lanes);

constexpr int msSsimScales = 5;
double msSsimOf(int lanes, const std::function<double(int scale, int lane)>& meanLoss);
/// Four sums for each scale, one for each lane: of the contrast's loss, but at the last of the whole loss.
Totals msSsimLossesOnCuda(cuda::SurveyJob& job, int lanes);

} // namespace texel::detail
