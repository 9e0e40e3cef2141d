#pragma once

#include "metrics/surveyor.h"

namespace texel::detail {

/// The learned ones, and the functions that have been named so far.
MetricList pythonMetrics();
/// Null unless the key has the form MODULE:FUNCTION.
const MetricInfo* functionMetric(std::string_view key);
double measureInPython(const MetricInfo& metric, Surveyor& pair);

/// Writes A's planes and then B's, of the first lanes, without gaps.
void planesOnCuda(cuda::SurveyJob& job, int lanes, float* planes);

} // namespace texel::detail
