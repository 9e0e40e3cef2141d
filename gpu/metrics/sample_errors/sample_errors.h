#pragma once

#include "plan/survey.h"

// Each takes A's sample, and B's less that.
namespace texel::detail {

struct SquaredError {
    TEXEL_SHARED double operator()(double, double difference) const { return difference * difference; }
};

struct AbsoluteError {
    TEXEL_SHARED double operator()(double, double difference) const { return fabs(difference); }
};

struct SignedError {
    TEXEL_SHARED double operator()(double, double difference) const { return difference; }
};

struct RelativeError {
    TEXEL_SHARED double operator()(double a, double difference) const {
        return difference * difference / (a * a + 0.01);
    }
};

template <typename ErrorOf>
Totals sumOnCuda(cuda::SurveyJob& job, ErrorOf error, unsigned lanes);

} // namespace texel::detail
