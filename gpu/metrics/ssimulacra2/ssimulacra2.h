#pragma once

#include "metrics/ssimulacra2/ssimulacra2_maths.h"
#include "plan/survey.h"

namespace texel::detail {

constexpr int sumsPerScale = 3 * math::ssimulacraSums;

inline Size halfRoundedUp(Size size) {
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}

/// By scale, then by channel. `background` is the encoded grey behind transparency.
Totals ssimulacraSumsOnCuda(cuda::SurveyJob& job, int scales, float background);

} // namespace texel::detail
