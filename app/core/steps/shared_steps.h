#pragma once

#include "io/recipes/recipe.h"

namespace texelview {

/// Steps that were set on one image, on their way to others. A crop's rectangle keeps its shape and its share
/// of the picture, and turns with a portrait.
struct SharedSteps {
    io::Recipe recipe;
    /// Empty if that is not known; rectangles then stay as they are.
    texel::Size setOn;
    /// A rectangle stays at its pixels wherever it fits, as one that was typed should.
    bool prefersPixels = false;

    /// Otherwise any size will do for the calls below.
    bool dependOnSize() const;
    /// Throws if the two work in different light.
    io::Recipe after(const io::Recipe& own, texel::Size size) const;
    /// Each takes the place of an own step of its kind, but an own crop or turn stays. What is left unchanged
    /// of `earlier`, which the image was given last time, does not count as its own.
    io::Recipe mergedInto(const io::Recipe& own, const io::Recipe& earlier, texel::Size size) const;
};

} // namespace texelview
