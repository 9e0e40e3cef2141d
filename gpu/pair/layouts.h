#pragma once

#include "texel/engine.h"

// Changes of how pixels are stored, so that one image's can be copied into another.
namespace texel::detail {

bool meanAlike(const Format& a, const Format& b);

/// Transparent if it has alpha, unless it is to be opaque.
Image blackImage(Size size, const Format& format, bool isOpaque);

/// The same values with 1 for white, as float32.
Surface pictureAsFloats(const Engine& engine, const Surface& picture);

/// Of two pictures.
std::array<Image, 2> storedAlike(const Engine& engine, const Surface& a, const Surface& b);

/// Two videos' luma in the numbers of the one with more bits, or of A.
std::array<Surface, 2> inLikeLevels(const Engine& engine, std::array<Surface, 2> lumas);

} // namespace texel::detail
