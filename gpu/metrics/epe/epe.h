#pragma once

#include "math/stored_numbers.h"
#include "plan/survey.h"

namespace texel::detail {

/// The distance between two pixels, as vectors of the lanes that have a bit in `lanes`.
TEXEL_SHARED double endpointError(const math::NumberRule& ruleA, const math::Samples& a,
                                  const math::NumberRule& ruleB, const math::Samples& b, unsigned lanes) {
    double squares = 0;
    for (int lane = 0; lane < 4; ++lane) {
        const double difference =
            (lanes >> lane & 1) != 0 ? math::laneDifference(ruleA, a, ruleB, b, lane) : 0;
        squares += difference * difference;
    }
    return sqrt(squares);
}

/// The sum, and the count of pixels of which all those lanes count.
Totals endpointErrorsOnCuda(cuda::SurveyJob& job, unsigned lanes);

} // namespace texel::detail
