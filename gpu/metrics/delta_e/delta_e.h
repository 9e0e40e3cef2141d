#pragma once

#include "plan/survey.h"

namespace texel::detail {

double deltaESumOnCuda(cuda::SurveyJob& job);

} // namespace texel::detail
