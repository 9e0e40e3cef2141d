#pragma once

#include "io/recipes/recipe.h"

#include <texel/user_kernel.h>

namespace texelview::io {

// A kernel is a program, and a recipe may come from anyone. So a kernel's file is read only once the user has
// named it, or agreed to it. Until then its step has no source, and fails when it runs.

inline bool isUserKernel(const texel::Step& step) {
    return describe(step.kind).has(texel::ParameterType::KernelFile);
}

/// For as long as the program runs, and whatever the file is changed to.
void allowKernel(const Path& path);
void allowAllKernels();
bool isKernelAllowed(const Path& path);

/// The files of the enabled steps that wait for that.
Paths kernelsAwaitingConsent(const Recipe& recipe);

struct KernelFile {
    Path path;
    /// The very same one for as long as the texts are.
    std::shared_ptr<const texel::KernelSource> source;
    /// Where its own headers are, or would be.
    Paths headers;

    /// Gives it to the steps that name it. False if they all had it.
    bool renew(Recipe& recipe) const;
};

KernelFile readKernel(const Path& path);

} // namespace texelview::io
