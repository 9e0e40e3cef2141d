#pragma once

#include "support/reference.h"

namespace reference {

/// What the working values of a picture mean.
struct Meaning {
    texel::ColorSpace space;
    bool encoded = false;
    texel::Light light = texel::Light::Linear;
};

/// The result is defined on the grid only.
Picture apply(const Picture& source, const texel::Step& step, const Grid& grid, const Meaning& meaning);

} // namespace reference
