#pragma once

#include "support/reference.h"

// Seeded images for tests and benchmarks.
namespace test_images {

/// `pixel(x, y)` gives the numbers to store, white being 1.
texel::Image painted(texel::Size size, const texel::Format& format,
                     const std::function<reference::Pixel(int, int)>& pixel);

texel::Image flat(texel::Size size, const reference::Pixel& pixel, texel::Depth depth = texel::Depth::U8);

/// Opaque black and white squares.
texel::Image checkerboard(texel::Size size, int square = 1, texel::Depth depth = texel::Depth::U8);

/// What filters find hardest: patches of black, white and noise, with hard-edged and noisy alpha and
/// colour hidden under it. Floats go well above 1.
texel::Image hostile(texel::Size size, const texel::Format& format, unsigned seed);

/// Like a photograph: smooth shapes, edges and grain, under an alpha that varies if the format has one.
texel::Image photoLike(texel::Size size, const texel::Format& format, unsigned seed = 1);

/// A step that looks colours up in a smooth but far from plain table; a size of 0 leaves that part out.
texel::Step tableStep(int curvesSize, int cubeSize);
texel::Step withImage(texel::StepKind kind, const texel::Image& second,
                      const std::vector<double>& values = {});

bool samePixels(const texel::Image& a, const texel::Image& b);

} // namespace test_images
