#pragma once

#include "io/recipes/recipe.h"

namespace texelview {

/// For each recipe, a few words on what sets it apart from the others: "Lanczos", "σ 4" or "Sharpen".
QStringList distinctionsOf(const std::vector<io::Recipe>& recipes);

} // namespace texelview
