#pragma once

#include <texel/step.h>

namespace texelview::python {

struct Steps {
    texel::Light light;
    std::vector<texel::Step> list;
};

/// From the bytes that _recipe.py makes.
Steps stepsIn(std::string_view message);

} // namespace texelview::python
