#pragma once

#include <texel/step.h>

namespace texelview::io {

/// What is done to an image.
struct Recipe {
    std::vector<texel::Step> steps;
    texel::Light light = texel::Light::Linear;

    bool operator==(const Recipe&) const = default;
};

constexpr int mostSteps = 1000;

} // namespace texelview::io
