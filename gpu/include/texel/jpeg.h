#pragma once

#include "texel/engine.h"
#include <cstddef>
#include <span>

namespace texel {

/// Decodes a JPEG of this size with nvJPEG, to opaque 8-bit RGBA in that space. Its pixels are not quite
/// libjpeg's, and it may overlook damage. Empty where the engine is no GPU, nvJPEG is not installed, or the
/// GPU cannot decode this kind of file.
Surface decodeJpeg(const Engine& engine, std::span<const std::byte> file, Size size, const ColorSpace& space);

} // namespace texel
