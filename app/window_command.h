#pragma once

#include "cli/arguments.h"

namespace texelview {

/// Opens the window as the command line asks, and returns the exit status when it closes.
int runWindow(const cli::Arguments& arguments);

} // namespace texelview
