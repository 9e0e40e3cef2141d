#pragma once

#include "math/rgba.h"
#include "texel/geometry.h"

namespace texel::host {

/// A tile of a neighbourhood step's work, in working pixels. Several threads have one each.
struct Patch {
    Size size;
    /// The lanes that matter. Those past them need not be filled.
    int lanes;
    const math::Rgba* source;
    int sourcePitch;
    math::Rgba* result;

    /// Up to the step's radius outside the tile.
    const math::Rgba& at(int x, int y) const { return source[y * sourcePitch + x]; }
    math::Rgba& out(int x, int y) const { return result[y * (size.width + 1) + x]; }
};

} // namespace texel::host
