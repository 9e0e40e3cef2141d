#pragma once

#include <cstddef>
#include <memory>

namespace texel::detail {

/// Aligned to a cache line. Null when the machine does not have the memory.
std::shared_ptr<std::byte> allocatePixels(std::size_t bytes);

} // namespace texel::detail
