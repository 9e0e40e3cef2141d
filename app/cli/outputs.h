#pragma once

#include "cli/arguments.h"

// The outputs besides the images of `process`.
namespace texelview::cli {

/// Throws, before any work, if one would replace a file that is read, or if the recipe cannot be saved.
void checkSideOutputs(const Arguments& arguments);

/// Does what --save-recipe asks, if it was given.
void saveRecipe(const Arguments& arguments);

} // namespace texelview::cli
