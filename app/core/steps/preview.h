#pragma once

#include "core/view/display_image.h"
#include "io/recipes/recipe.h"

#include <texel/pipeline.h>

namespace texelview {

/// Whether the exact result would keep a slider waiting.
bool needsPreview(const texel::Engine& engine, texel::Size source, const io::Recipe& recipe);

/// The visible part of the result (from 0 to 1) at about the screen's resolution, for a bounded cost.
DisplayImage makePreview(const texel::Engine& engine, texel::Pipeline& pipeline, const texel::Surface& source,
                         const io::Recipe& recipe, QRectF visible);

} // namespace texelview
