#pragma once

#include "math/metrics.h"
#include "plan/survey.h"

namespace texel::detail {

struct SquaredLumaError {
    TEXEL_SHARED float operator()(math::Rgba a, math::Rgba b) const {
        const math::Rgba d = b - a;
        const float error = (65.481F * d.r + 128.553F * d.g + 24.966F * d.b) * (1 / 255.0F);
        return error * error;
    }
};

double lumaErrorOnCuda(cuda::SurveyJob& job);

} // namespace texel::detail
