#pragma once

#include "plan/survey.h"

namespace texel::detail {

/// By the sign, the exponent and one more bit of the nearest float, in the order of the numbers.
constexpr int censusGroups = 1024;

TEXEL_SHARED int censusGroupOf(double number) {
    const auto bits = math::sameBits<unsigned>(float(number) + 0.0F);
    return int((bits >> 31 != 0 ? ~bits : bits | 0x80000000) >> 22);
}

/// Otherwise the extremes are the span, and no census is needed.
bool mayHaveOutliers(Interval extremes);
/// ValueCensus::range() of values without outliers.
Interval rangeOfSpan(Interval values, bool areWhole);

/// For each group, Totals::sums has its count and whether any is a fraction, and Totals::maxima the most and
/// minus the least.
Totals censusOnCuda(cuda::SurveyJob& job, int channels);

} // namespace texel::detail
