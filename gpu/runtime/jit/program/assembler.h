#pragma once

#include "runtime/jit/protocol.h"

namespace texel::jit {

/// Answers a request to assemble. The device must be current.
Message assemble(std::string ptx, int threadsInBlock);

} // namespace texel::jit
