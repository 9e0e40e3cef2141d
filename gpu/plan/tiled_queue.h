#pragma once

#include "plan/backend.h"

namespace texel::detail {

/// Lets a queue whose planes have a largest size work on images of any size. A larger image stays in host
/// memory, and passes and metrics take it a tile at a time. Everything else goes straight through.
std::unique_ptr<Queue> withTiles(std::unique_ptr<Queue> queue, Size largest, std::stop_token stop);

/// An engine on the same device whose planes are no larger than this.
Engine withTiles(const Engine& engine, Size largest);

} // namespace texel::detail
