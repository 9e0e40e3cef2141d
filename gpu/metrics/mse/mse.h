#pragma once

#include "plan/survey.h"

namespace texel::detail {

struct SquaredError {
    math::Rgba weights;

    TEXEL_SHARED float operator()(math::Rgba a, math::Rgba b) const {
        const math::Rgba weighted = (b - a) * (b - a) * weights;
        return weighted.r + weighted.g + weighted.b + weighted.a;
    }
};

Totals sumOnCuda(cuda::SurveyJob& job, SquaredError error);

} // namespace texel::detail
