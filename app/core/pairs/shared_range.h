#pragma once

#include "core/pairs/frame_pair.h"

namespace texelview {

/// The range of what the subject's steps make of its layer, or of all its bands, in its own frame or in all.
/// The last few are remembered, as each frame of a stack asks for the same.
texel::Interval rangeOfParts(const texel::Engine& engine, const Subject& subject, bool inAllFrames,
                             bool inAllBands, const std::stop_token& stop);

} // namespace texelview
