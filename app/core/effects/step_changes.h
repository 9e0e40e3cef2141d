#pragma once

#include "io/image_file.h"
#include "io/recipes/recipe.h"

namespace texelview {

/// What the enabled steps come to, if they are only copies, flips and right angles.
std::optional<io::Turn> turnOf(std::span<const texel::Step> steps);

/// What they do to the places of the pixels of an image of this size.
io::Geometry geometryOf(texel::Size size, std::span<const texel::Step> steps);

/// The shape of a pixel after them, if it was not square before.
double pixelAspectAfter(double aspect, texel::Size size, std::span<const texel::Step> steps);

/// Whether one converts to a colour space.
bool convertsColor(std::span<const texel::Step> steps);

/// Those that move pixels, less any last ones that only scale evenly: the view does that, without losing
/// detail.
io::Recipe movingStepsOf(io::Recipe recipe, texel::Size source);

} // namespace texelview
