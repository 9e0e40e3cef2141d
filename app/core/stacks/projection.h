#pragma once

#include "core/sources/source.h"
#include "io/recipes/recipe.h"

namespace texelview {

// The step "project". The steps before it run on each slice, and those after it on the fold.

bool projects(const io::Recipe& recipe);

/// The steps up to the last projection, and the rest.
std::pair<io::Recipe, io::Recipe> splitAtProjection(const io::Recipe& recipe);

/// The smaller stack that the first of those makes of a source. It holds one slice at a time. With
/// `keepsType`, the mean of integers is rounded to their type.
std::shared_ptr<Source> projectedSource(std::shared_ptr<Source> source, const io::Recipe& folding,
                                        const texel::Engine& engine = texel::Engine::cpu(),
                                        bool keepsType = false);

/// The fold that a frame lies in, and the steps that are left for it. Both are as they were if none projects.
/// The last few folds are kept while there is room.
std::pair<Frame, io::Recipe> projected(const texel::Engine& engine, const Frame& frame,
                                       const io::Recipe& recipe, const std::stop_token& stop,
                                       bool keepsType = false);

/// The axes that the recipe's projections leave. Throws for one that they name, and that is not there.
io::FileInfo infoAfterProjections(io::FileInfo info, const io::Recipe& recipe);

} // namespace texelview
