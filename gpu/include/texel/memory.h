#pragma once

#include <cstddef>

namespace texel {

/// Bytes of host memory that the process could still use: the machine's, or its container's if that is less.
std::size_t availableMemory();

/// By `ulimit -v` or `ulimit -d`, which count memory that is only reserved, such as threads' stacks.
bool addressSpaceIsCapped();

} // namespace texel
