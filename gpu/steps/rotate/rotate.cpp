#include "base/listed.h"
#include "plan/rotation.h"
#include "steps/definition.h"

#include <cmath>

namespace texel::detail {

class RotateStep : public StepDefinition {
public:
    StepInfo describe() const override {
        return {.name = "rotate",
                .label = "Rotate",
                .help = "Turn clockwise about the centre; the canvas grows to fit",
                .syntax = Syntax::List,
                .argument = "DEGREES",
                .filter = Filter::Bicubic,
                .edge = Edge::Transparent,
                .allParameters = {{.name = "degrees",
                                   .label = "Angle",
                                   .unit = "°",
                                   .range = {-1e9, 1e9},
                                   .usualRange = {-180, 180}}},
                .shortcut = "Ctrl+R",
                .tool = ImageTool::Horizon};
    }
    StepGroup group() const override { return StepGroup::Geometry; }
    Size sizeAfter(const Step& step, Size input) const override {
        return rotatedSize(input, step.number("degrees"));
    }
    std::optional<int> reach(const Step&) const override { return {}; }
    double cost(const Step&) const override { return 1; }
    bool magnifiesErrors() const override { return false; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }

    void plan(const Step& step, Planner& planner) const override {
        const math::Rotation rotation = rotationOf(planner.input(), step.number("degrees"));
        const int cosine = int(rotation.cosine);
        const int sine = int(rotation.sine);
        if (std::fmod(step.number("degrees"), 90) != 0)
            planner.add(Rotate{rotation, step.filter, step.edge}, planner.output(), step.edge);
        else if (cosine != 1)
            planner.add(
                Remap{{int(rotation.originX), int(rotation.originY)}, {cosine, -sine}, {sine, cosine}},
                planner.output());
    }
};

template const StepDefinition& listed<StepDefinition, RotateStep>();

} // namespace texel::detail
