#pragma once

#include "cli/arguments.h"

namespace texelview {

/// Opens the window as the command line asks, and returns the exit status when it closes.
int runWindow(const cli::Arguments& arguments);

/// For a notebook's kernel, which starts it with --cells.
int runCells();

} // namespace texelview
