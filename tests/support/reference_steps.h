#pragma once

#include "support/reference.h"

namespace reference {

/// What the working values of a picture mean.
struct Meaning {
    texel::ColorSpace space;
    bool encoded = false;
    /// Colour under an alpha of 0 is light.
    bool keepsLight = false;
    /// They are floats or data, around whose extremes nothing may ring.
    bool isUnbounded = false;
};

/// A step that looks at one pixel at a time, as a function of that pixel and its place.
std::function<Pixel(Pixel, int x, int y)> pixelStep(const texel::Step& step, texel::Size size,
                                                    const Meaning& meaning);

/// The pixel that stands for place `i` along an axis, or -1 for a transparent one.
int edgePixel(int i, int length, texel::Edge edge);

/// The space that a convert step leads to.
texel::ColorSpace targetOf(const texel::Step& step);

/// One pixel of the result of a step that keeps the size.
using Definition = std::function<Pixel(const Picture& source, const texel::Step& step, int x, int y)>;
/// For a step whose reference lies with its own test.
void define(std::string_view stepName, const Definition& definition);

/// The result is defined on the grid only.
Picture apply(const Picture& source, const texel::Step& step, const Grid& grid, const Meaning& meaning);

} // namespace reference
