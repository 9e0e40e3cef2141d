#pragma once

#include <cstddef>
#include <memory>

namespace texel::detail {

/// Aligned to a cache line. Null when the machine does not have the memory.
std::shared_ptr<std::byte> allocatePixels(std::size_t bytes);

/// Empties the pool of freed images, and then the host's caches, until `bytes` are available and some more
/// for the small allocations that nobody checks. False if that is not enough.
bool makeRoom(std::size_t bytes);

/// The same, until no more than this is kept.
void releaseDownTo(std::size_t keptBytes);

/// The most that makeRoom() could free.
std::size_t releasableBytes();

} // namespace texel::detail
