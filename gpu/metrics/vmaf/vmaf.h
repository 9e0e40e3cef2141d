#pragma once

#include "metrics/luma/luma.h"
#include "metrics/vmaf/vmaf_maths.h"

#include <array>

namespace texel::detail {

/// The sums of one scale, which follow each other in a survey's totals.
enum VmafSum {
    KeptInformation,
    WholeInformation,
    KeptDetail,
    WholeDetail = KeptDetail + 3,
    vmafSumsPerScale = WholeDetail + 3
};

struct VmafSettings {
    LumaRules luma;
    /// How far more contrast may count as better.
    float gainLimit;

    math::DetailRule detailRule(int scale) const;
};

inline Size halvedDown(Size size) {
    return {size.width / 2, size.height / 2};
}
inline Size halvedUp(Size size) {
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}
/// The part of a band in which detail counts: all but a tenth on each side.
Rect middleOf(Size band);

std::vector<double> vmafSumsOnHost(const host::SurveyJob& job, const VmafSettings& settings);
std::vector<double> vmafSumsOnCuda(cuda::SurveyJob& job, const VmafSettings& settings);

/// The sum of the sizes of the blurred difference.
double motionOnHost(const host::SurveyJob& job, const LumaRules& luma);
double motionOnCuda(cuda::SurveyJob& job, const LumaRules& luma);

/// Detail, motion, and the four scales' information.
using VmafFeatures = std::array<double, 6>;
double vmafScore(const VmafFeatures& features);

} // namespace texel::detail
