#pragma once

namespace texelview {

/// The program behind a kernel's `texelview.view`s. All share it, and so one CUDA context. Its standard input
/// is a socket to Python, with which it ends.
void serveCells();

} // namespace texelview
