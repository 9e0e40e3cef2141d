#pragma once

#include "plan/backend.h"

namespace texel::detail {

/// The image at 1 / 2^level of its size, rounded up. It stays with the surface while there is room.
Surface reducedCopy(const Engine& engine, const Surface& image, Reduction kind, int level);

/// How a reduced copy, or the image itself, is read for that kind.
Encoding encodingFor(const Format& format, Reduction kind);

/// Bicubic is sharper, but its negative lobes would ring around what is far brighter than white.
Filter shrinkingFilter(const Format& format, Reduction kind);

} // namespace texel::detail
