#include "model/document/step_edits.h"

#include <texel/error.h>

#include <cmath>

namespace texelview {

using namespace texel;

std::optional<Size> sizeBefore(Size source, std::span<const Step> steps, int index) {
    try {
        return resultSize(source, steps.first(index));
    } catch (const Error&) {
        return {};
    }
}

Rect rectangleOf(const Step& step) {
    return {int(step.number("x")), int(step.number("y")), int(step.number("width")),
            int(step.number("height"))};
}

Step withRectangle(Step step, Rect rectangle, Size input) {
    const auto [x, y, width, height] = rectangle;
    for (const auto& [name, value] : {std::pair{"x", x}, {"y", y}, {"width", width}, {"height", height}})
        step.set(name, double(value));
    return stepFittedTo(step, input);
}

io::Recipe straightened(io::Recipe recipe, QLineF line) {
    // QLineF counts anticlockwise, so its angle is the clockwise turn that undoes the tilt.
    const double turn = std::remainder(line.angle(), 90);
    // Adding to a last rotation resamples once instead of twice.
    auto& steps = recipe.steps;
    if (steps.empty() || describe(steps.back().kind).tool != ImageTool::Horizon || !steps.back().enabled)
        steps.push_back(
            makeStep(std::ranges::find(stepCatalog(), ImageTool::Horizon, &StepInfo::tool)->kind));
    steps.back().set("degrees", std::round((steps.back().number("degrees") + turn) * 100) / 100);
    return recipe;
}

} // namespace texelview
