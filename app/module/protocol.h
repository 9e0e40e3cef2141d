#pragma once

#include <cstdint>

// A reader is started as `PROGRAM PLUGIN MEMORY`, and answers requests of 32 bits until its socket
// closes. Each message that it sends is a 32-bit length, a key, a space and a value. Asked for a frame, from
// 0, it describes that and says "described". Asked then for pixels, it says "pixels" and sends the rows, top
// first, with their channels side by side. At any point, "damage", "unsupported" or "memory" ends it.
namespace texelview::module {

constexpr int fileDescriptor = 3;
constexpr int socketDescriptor = 4;
constexpr std::int32_t pixelsRequest = -1;
constexpr std::uint32_t longestMessage = 64 << 20;

} // namespace texelview::module
