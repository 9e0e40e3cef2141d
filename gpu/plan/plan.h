#pragma once

#include "plan/pass.h"
#include "texel/engine.h"

namespace texel::detail {

struct PassPlan {
    std::vector<Pass> passes;
    /// For each pass, the indices of the steps that it serves.
    std::vector<std::vector<int>> steps;
    Format format;

    bool startsStep(std::size_t pass) const {
        return pass == 0 || pass >= steps.size() || steps[pass] != steps[pass - 1];
    }
};

/// The passes that carry out the steps. Pixels keep the source's encoding until the first pass that
/// computes, and take the result's in the last, so a lone step makes one trip and a chain rounds once.
PassPlan makePlan(Size size, const Format& format, std::span<const Step> steps, const RunOptions& options);

/// Marks the part of each pass that the passes after it read.
void narrow(PassPlan& plan);

} // namespace texel::detail
