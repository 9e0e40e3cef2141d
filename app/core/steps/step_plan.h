#pragma once

#include "core/steps/shared_steps.h"

#include <map>

namespace texelview {

/// How each file of a batch gets its steps: its own, and then the common ones.
struct StepPlan {
    std::map<Path, io::Recipe> own;
    std::optional<SharedSteps> common;
    /// The common steps are this file's own, so it gets them once.
    Path exempt;

    io::Recipe stepsOf(const Path& file, const io::ReadOptions& options) const;
};

/// Empty for a file that cannot be read.
std::optional<texel::Size> sizeOfFile(const Path& path, const io::ReadOptions& options);

} // namespace texelview
