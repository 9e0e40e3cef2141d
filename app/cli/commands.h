#pragma once

#include "cli/arguments.h"

// The commands that need no display. Each returns the exit status, or throws.
namespace texelview::cli {

constexpr int exitDone = 0;
constexpr int exitThresholdBroken = 1;
constexpr int exitError = 2;

int runProcess(const Arguments& arguments);
int runCompare(const Arguments& arguments);
int runInfo(const Arguments& arguments);
int runFigure(const Arguments& arguments);

/// Throws, before any work, if an output would replace a file that is read or another output, or if the
/// recipe cannot be saved. To what the options name, a command adds the files that it reads and any others
/// that it writes.
void checkOutputs(const Arguments& arguments, const Paths& inputs, const Paths& otherOutputs = {},
                  const std::vector<Conversion>& conversions = {});

/// Does what --save-recipe asks, if it was given.
void saveRecipe(const Arguments& arguments);

/// For the Python package; see step_contents.h.
int runStepContents(const std::string& stepName, const std::string& file);

} // namespace texelview::cli
