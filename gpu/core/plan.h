#pragma once

#include "core/pass.h"
#include "texel/engine.h"

namespace texel::detail {

struct Plan {
    std::vector<Pass> passes;
    /// For each pass, the index of the step that it serves, or -1.
    std::vector<int> steps;
    Format format;
};

/// The passes that carry out the steps. Pixels keep the source's encoding until the first pass that
/// computes, and take the result's in the last, so a lone step makes one trip and a chain rounds once.
Plan makePlan(Size size, const Format& format, std::span<const Step> steps, const RunOptions& options);

/// Marks the part of each pass that the passes after it read.
void narrow(Plan& plan);

} // namespace texel::detail
