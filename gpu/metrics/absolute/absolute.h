#pragma once

#include "plan/survey.h"

namespace texel::detail {

struct AbsoluteError {
    TEXEL_SHARED double operator()(double, double difference) const { return fabs(difference); }
};

Totals sumOnCuda(cuda::SurveyJob& job, AbsoluteError error, unsigned lanes);

} // namespace texel::detail
