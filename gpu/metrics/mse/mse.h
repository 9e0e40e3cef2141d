#pragma once

#include "plan/survey.h"

namespace texel::detail {

struct SquaredError {
    TEXEL_SHARED double operator()(double, double difference) const { return difference * difference; }
};

Totals sumOnCuda(cuda::SurveyJob& job, SquaredError error, unsigned lanes);

} // namespace texel::detail
