#pragma once

#include <optional>
#include <string>

namespace texel::detail {

/// The PTX with a check before each access that could leave the file's __device__ variables, which are all
/// the global memory that a kernel has. The GPU catches other accesses itself. These would be page faults,
/// and on an H100 or an H200 one of those ends OpenGL for every program on the card. A thread that fails a
/// check sets texelHasStrayed, and ends.
///
/// Empty if there is no such access; or if it calls malloc, as the heap has no known bounds.
std::optional<std::string> withBoundsGuards(const std::string& ptx);

} // namespace texel::detail
