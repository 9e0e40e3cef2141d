#pragma once

#include <texel/step.h>

namespace texelview {

/// Which of a parameter's values each place of its slider stands for.
struct SliderScale {
    static constexpr int steps = 720;

    texel::ParameterInfo parameter;
    /// An angle's slider lies about this quarter turn.
    double middle = 0;

    bool isAngle() const { return parameter.unit == "°"; }
    double valueAt(int position) const;
    /// The first that reaches it.
    int positionOf(double value) const;
    /// Turns an angle's slider so that it holds that value.
    void bringInReach(double value);
};

} // namespace texelview
