// Steps on data that the kernels alone would get wrong: with missing values, or with whole numbers that
// floats cannot tell apart.
#pragma once

#include "plan/backend.h"
#include "plan/plan.h"
#include "texel/pipeline.h"
#include <functional>

namespace texel::detail {

/// Of an image in host memory.
Hazards hazardsOf(const Image& data);

/// `hazards` is only called where the answer depends on it.
bool needsCare(const Format& source, const PassPlan& plan, std::span<const Step> steps,
               const std::function<Hazards()>& hazards);

/// Empty if the plan will do.
std::optional<RunResult> runCarefully(const Engine& engine, const Surface& source, const PassPlan& plan,
                                      std::span<const Step> steps, const RunOptions& options);

} // namespace texel::detail
