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

Step startingStep(StepKind kind, Size input) {
    const auto [width, height] = input;
    if (kind == StepKind::Crop)
        return withCrop(makeStep(kind),
                        {width / 10, height / 10, width - width / 10 * 2, height - height / 10 * 2}, input);
    return kind == StepKind::Resize ? makeStep(kind, {double(width)}) : makeStep(kind);
}

Rect cropOf(const Step& step) {
    return {int(step.values[2]), int(step.values[3]), int(step.values[0]), int(step.values[1])};
}

Step withCrop(Step step, Rect crop, Size input) {
    const int width = std::clamp(crop.width, 1, input.width);
    const int height = std::clamp(crop.height, 1, input.height);
    step.values = {double(width), double(height), double(std::clamp(crop.x, 0, input.width - width)),
                   double(std::clamp(crop.y, 0, input.height - height))};
    return step;
}

io::Recipe straightened(io::Recipe recipe, QLineF line) {
    // QLineF counts anticlockwise, so its angle is the clockwise turn that undoes the tilt.
    const double turn = std::remainder(line.angle(), 90);
    // Adding to a last rotation resamples once instead of twice.
    auto& steps = recipe.steps;
    if (steps.empty() || steps.back().kind != StepKind::Rotate || !steps.back().enabled)
        steps.push_back(makeStep(StepKind::Rotate));
    steps.back().values[0] = std::round((steps.back().values[0] + turn) * 100) / 100;
    return recipe;
}

} // namespace texelview
