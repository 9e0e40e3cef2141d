#pragma once

#include "plan/survey.h"

namespace texel::detail {

struct RelativeError {
    TEXEL_SHARED double operator()(double a, double difference) const {
        return difference * difference / (a * a + 0.01);
    }
};

Totals sumOnCuda(cuda::SurveyJob& job, RelativeError error, unsigned lanes);

} // namespace texel::detail
