#pragma once

#include <cstdint>
#include <string>

namespace texel::detail {

// A kernel first runs with checks written into its PTX. They notice more than the GPU does, and know the
// line. They also spare the GPU a fault: recovering from one can end OpenGL for every program on an H100 or
// an H200.

/// Each access that could be out of bounds, each assert and each trap first tells jit::Alarms, and ends its
/// thread. Each loop ends it once they say stop. `name` is that of the kernel's file.
std::string withChecks(const std::string& ptx, const std::string& name);

/// "line 12: ...", for an Alarms::finding.
std::string describeFinding(std::uint32_t finding);

} // namespace texel::detail
