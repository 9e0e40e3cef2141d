#pragma once

#include "io/recipes/recipe.h"

#include <QLineF>

// Edits of steps that depend on the image they meet.
namespace texelview {

/// The size of the image that reaches a step; empty when an earlier step cannot run.
std::optional<texel::Size> sizeBefore(texel::Size source, std::span<const texel::Step> steps, int index);

/// For a step with ImageTool::Rectangle.
texel::Rect rectangleOf(const texel::Step& step);
/// The rectangle is moved, and then cut, as needed to lie within the image.
texel::Step withRectangle(texel::Step step, texel::Rect rectangle, texel::Size input);

/// The recipe, turned so that a line on its result becomes level, or upright if that is nearer.
io::Recipe straightened(io::Recipe recipe, QLineF line);

} // namespace texelview
