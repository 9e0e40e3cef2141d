#pragma once

#include <functional>

namespace texelview::io {

/// How many items relay() has under way at most.
int relaySlots();

/// Produces items one at a time and in order, while other threads consume them in any order. Each has a slot
/// below relaySlots() to itself meanwhile. The producing thread consumes too when it is out of slots, so
/// that no core idles whichever side is slower, and one thread alone gets through.
void relay(int count, const std::function<void(int index, int slot)>& produce,
           const std::function<void(int index, int slot)>& consume);

} // namespace texelview::io
