#pragma once

#include "texel/engine.h"

namespace texel {

/// The whole pixels, up to a quarter of a side, by which B's content lies right of and below A's. It is where
/// the two correlate best, so another exposure does not mislead it; of equally good shifts, the shortest.
/// Different sizes are an Error.
Point findShift(const Image& a, const Image& b, const std::stop_token& stop = {});

} // namespace texel
