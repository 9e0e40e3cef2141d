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

} // namespace texelview::cli
