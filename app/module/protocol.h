#pragma once

#include <cstdint>

// The module is started as `texelview-oiio PLUGIN FRAME MEMORY`, the frame counting from 0. Each message that
// it sends is a 32-bit length, a key, a space and a value. It describes the frame, says "described", and
// waits for a byte. Then it says "pixels" and sends the rows, top first, with their channels side by side. At
// any point, "damage", "unsupported" or "memory" ends it.
namespace texelview::module {

constexpr int fileDescriptor = 3;
constexpr int socketDescriptor = 4;
constexpr std::uint32_t longestMessage = 64 << 20;

} // namespace texelview::module
