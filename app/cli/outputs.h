#pragma once

#include "cli/arguments.h"

namespace texelview::cli {

/// Throws, before any work, if an output would replace a file that is read or another output, or if the
/// recipe cannot be saved. To what the options name, a command adds the files that it reads and any others
/// that it writes.
void checkOutputs(const Arguments& arguments, const Paths& inputs, const Paths& otherOutputs = {},
                  const std::vector<Conversion>& conversions = {});

/// Does what --save-recipe asks, if it was given.
void saveRecipe(const Arguments& arguments);

} // namespace texelview::cli
