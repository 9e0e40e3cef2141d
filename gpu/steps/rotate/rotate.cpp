#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/rotation.h"
#include "plan/step_definition.h"

#include <cmath>

namespace texel::detail {

/// Gives the middle of the turned image's bounding box.
class TurningStep : public StepDefinition {
public:
    StepGroup group() const override { return StepGroup::Geometry; }
    std::optional<int> reach(const Step&) const override { return {}; }
    double cost(const Step&) const override { return 1; }
    bool magnifiesErrors() const override { return false; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }

    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.resampled(step);
    }

    void plan(const Step& step, Planner& planner) const override {
        const double degrees = step.number("degrees");
        const Size canvas = rotatedSize(planner.input(), degrees);
        const Size size = planner.output();
        const Point corner{(canvas.width - size.width) / 2, (canvas.height - size.height) / 2};
        const math::Rotation whole = rotationOf(planner.input(), degrees);
        const math::Rotation rotation{whole.cosine, whole.sine, whole.sourceX(corner.x, corner.y),
                                      whole.sourceY(corner.x, corner.y)};
        const int cosine = int(rotation.cosine);
        const int sine = int(rotation.sine);
        if (std::fmod(degrees, 90) != 0)
            planner.addResampling(step, Rotate{rotation, planner.filterFor(step), step.edge}, step.edge);
        else if (cosine != 1)
            planner.add(
                Remap{{int(rotation.originX), int(rotation.originY)}, {cosine, -sine}, {sine, cosine}}, size);
    }
};

class RotateStep : public TurningStep {
public:
    StepInfo describe() const override {
        return {.name = "rotate",
                .label = "Rotate",
                .help = "Turn clockwise about the centre; the canvas grows to fit",
                .action = StepAction::Turn,
                .argument = "DEGREES",
                .filter = Filter::Bicubic,
                .edge = Edge::Transparent,
                .parameters = {{.name = "degrees",
                                .label = "Angle",
                                .unit = "°",
                                .range = {-1e9, 1e9},
                                .usualRange = {-180, 180}}},
                .shortcut = "Ctrl+R",
                .tool = ImageTool::QuarterTurns,
                .otherNames = "turn, 90"};
    }

    Size sizeAfter(const Step& step, Size input) const override {
        const Size canvas = rotatedSize(input, step.number("degrees"));
        return checkedSize(canvas.width, canvas.height);
    }
};

class StraightenStep : public TurningStep {
public:
    StepInfo describe() const override {
        return {.name = "straighten",
                .label = "Straighten",
                .help = "Turn clockwise, and crop to the same shape with no empty corner",
                .action = StepAction::Straighten,
                .argument = "DEGREES",
                .filter = Filter::Bicubic,
                .parameters = {{.name = "degrees",
                                .label = "Angle",
                                .unit = "°",
                                .range = {-1e9, 1e9},
                                .usualRange = {-18, 18}}},
                .tool = ImageTool::Horizon,
                .otherNames = "level, horizon, tilt, deskew"};
    }

    Size sizeAfter(const Step& step, Size input) const override {
        const double degrees = step.number("degrees");
        const math::Rotation rotation = rotationOf(input, degrees);
        const double longer = std::max(input.width, input.height);
        const double shorter = std::min(input.width, input.height);
        const double factor =
            shorter / (longer * std::abs(rotation.sine) + shorter * std::abs(rotation.cosine));
        // Even margins keep it centred on the pixels that a rotation gives.
        const auto side = [&](int before, int canvas) {
            const int most = int(before * factor + 1e-6);
            return std::max(most - (canvas - most) % 2, 1);
        };
        const Size canvas = rotatedSize(input, degrees);
        return {side(input.width, canvas.width), side(input.height, canvas.height)};
    }
};

template const StepDefinition& listed<StepDefinition, RotateStep>();
template const StepDefinition& listed<StepDefinition, StraightenStep>();

} // namespace texel::detail
