#include "core/effects/step_changes.h"

#include <cmath>

namespace texelview {

using namespace texel;
using io::Geometry;

std::optional<io::Turn> turnOf(std::span<const Step> steps) {
    io::Turn turn;
    for (const Step& step : steps) {
        if (!step.enabled || step.kind == StepKind::Copy)
            continue;
        if (step.kind == StepKind::Flip)
            turn =
                turn.then({.flipsAcross = step.number("axis") == 0, .flipsDown = step.number("axis") != 0});
        else if (step.kind == StepKind::Rotate && std::fmod(step.number("degrees"), 90) == 0)
            turn = turn.then(io::Turn::clockwise(int(step.number("degrees") / 90)));
        else
            return {};
    }
    return turn;
}

Geometry geometryOf(Size size, std::span<const Step> steps) {
    Geometry most = Geometry::Same;
    for (const Step& step : steps) {
        const std::span one(&step, 1);
        const Size after = resultSize(size, one);
        const StepAction action = describe(step.kind).action;
        const bool crops = action == StepAction::Crop || action == StepAction::Straighten;
        const bool turns = action == StepAction::Turn || action == StepAction::Straighten;
        const StepEffects effects = effectsOf(size, one);
        if (crops && after != size)
            most = std::max(most, Geometry::Cut);
        else if ((turns && !effects.keepsPlaces) || effects.lastSpectrum)
            most = std::max(most, Geometry::Moved);
        else if (after != size)
            most = std::max(most, Geometry::Scaled);
        size = after;
    }
    return most;
}

double pixelAspectAfter(double aspect, Size size, std::span<const Step> steps) {
    if (aspect == 1)
        return 1;
    const StepEffects effects = effectsOf(size, steps);
    const Matrix3& m = effects.toSource;
    if (effects.lastSpectrum || m[0] * m[1] != 0)
        return 1;
    const double after = std::hypot(m[0] * aspect, m[3]) / std::hypot(m[1] * aspect, m[4]);
    // Sides are whole pixels, so a shape is only met within one of them.
    const Size result = resultSize(size, steps);
    for (const double meant : {aspect, 1 / aspect, 1.0})
        if (std::abs(after / meant - 1) * std::min(result.width, result.height) <= 1)
            return meant;
    return after;
}

bool convertsColor(std::span<const Step> steps) {
    return std::ranges::any_of(steps, [](const Step& step) {
        return step.enabled && describe(step.kind).action == StepAction::ConvertColor;
    });
}

io::Recipe movingStepsOf(io::Recipe recipe, Size source) {
    auto& steps = recipe.steps;
    if (effectsOf(source, steps).lastSpectrum)
        return {};
    std::erase_if(steps, [](const Step& step) { return !step.enabled || reachOf(step); });
    while (!steps.empty() && describe(steps.back().kind).action == StepAction::Rescale) {
        const Size before = resultSize(source, std::span(steps).first(steps.size() - 1));
        const Size after = resultSize(source, steps);
        if (std::abs(double(after.width) * before.height / before.width - after.height) > 1)
            break;
        steps.pop_back();
    }
    return recipe;
}

} // namespace texelview
