#pragma once

#include "texel/engine.h"

// Changes of how pixels are stored, so that one image's can be copied into another.
namespace texel::detail {

bool meanAlike(const Format& a, const Format& b);

/// Transparent if it has alpha, unless it is to be opaque.
Image blackImage(Size size, const Format& format, bool isOpaque);

/// Colour as data: its own channels, in its file's own numbers.
Surface asData(const Engine& engine, const Surface& color);

/// Either both are data, or neither is.
std::array<Image, 2> storedAlike(const Engine& engine, const Surface& a, const Surface& b);

} // namespace texel::detail
