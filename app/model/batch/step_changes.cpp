#include "model/batch/step_changes.h"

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
        const ImageTool tool = describe(step.kind).tool;
        const bool crops =
            tool == ImageTool::Rectangle || tool == ImageTool::Shape || tool == ImageTool::Horizon;
        const bool turns =
            step.kind == StepKind::Flip || step.kind == StepKind::Rotate || tool == ImageTool::Horizon;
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

bool convertsColor(std::span<const Step> steps) {
    return std::ranges::any_of(
        steps, [](const Step& step) { return step.enabled && describe(step.kind).syntax == Syntax::Space; });
}

} // namespace texelview
