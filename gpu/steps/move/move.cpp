#include "base/listed.h"
#include "plan/step_definition.h"

#include <algorithm>
#include <cmath>

namespace texel::detail {
namespace {

ParameterInfo length(std::string_view name, std::string_view label, double least, Point side) {
    return {.name = name,
            .label = label,
            .unit = "px",
            .range = {least, maxSide},
            .usualRange = {least, 8192},
            .initial = least,
            .whole = true,
            .sliderEndInSides = side};
}

Rect rectOf(const Step& step) {
    return {int(step.number("x")), int(step.number("y")), int(step.number("width")),
            int(step.number("height"))};
}

Step withRect(Step step, Rect rect) {
    step.setNumbers({double(rect.width), double(rect.height), double(rect.x), double(rect.y)});
    return step;
}

} // namespace

/// Moves pixels bit for bit.
class MoveStep : public StepDefinition {
public:
    double cost(const Step&) const override { return 1; }
    bool magnifiesErrors() const override { return false; }
};

class CopyStep : public MoveStep {
public:
    StepInfo describe() const override {
        return {.name = "copy",
                .label = "Copy",
                .help = "Copy every pixel, bit for bit",
                .action = StepAction::Copy};
    }
    StepGroup group() const override { return StepGroup::Other; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return 0; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }
    void plan(const Step&, Planner& planner) const override { planner.add(Remap{}, planner.input()); }
};

class FlipStep : public MoveStep {
public:
    StepInfo describe() const override {
        return {.name = "flip",
                .label = "Flip",
                .help = "Swap left and right (h), or top and bottom (v)",
                .action = StepAction::Turn,
                .syntax = Syntax::Choice,
                .argument = "h|v",
                .parameters = {{.name = "axis",
                                .label = "Axis",
                                .range = {0, 1},
                                .whole = true,
                                .choices = {"h", "v"},
                                .choiceLabels = {"horizontal", "vertical"},
                                .type = ParameterType::Choice}},
                .otherNames = "mirror"};
    }
    StepGroup group() const override { return StepGroup::Geometry; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return {}; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }

    void plan(const Step& step, Planner& planner) const override {
        const Size size = planner.input();
        planner.add(step.number("axis") == 0 ? Remap{{size.width - 1, 0}, {-1, 0}, {0, 1}}
                                             : Remap{{0, size.height - 1}, {1, 0}, {0, -1}},
                    size);
    }
};

class CropStep : public MoveStep {
public:
    StepInfo describe() const override {
        return {.name = "crop",
                .label = "Crop",
                .help = "Keep a rectangle, which must lie within the image",
                .action = StepAction::Crop,
                .syntax = Syntax::Region,
                .argument = "WxH+X+Y",
                .required = 4,
                .parameters = {length("width", "Width", 1, {1, 0}), length("height", "Height", 1, {0, 1}),
                               length("x", "Left", 0, {1, 0}), length("y", "Top", 0, {0, 1})},
                .shortcut = "Ctrl+Shift+X",
                .tool = ImageTool::Rectangle,
                .otherNames = "trim, cut, frame"};
    }
    StepGroup group() const override { return StepGroup::Geometry; }
    Size sizeAfter(const Step& step, Size input) const override {
        return checkedRegion(rectOf(step), input).size();
    }
    std::optional<int> reach(const Step&) const override { return {}; }

    Step forCopy(Step step, const SmallCopy& copy) const override {
        for (auto& [name, value] : step.parameters)
            value = std::round(std::get<double>(value) * copy.ratio());
        return fittedTo(step, copy.size);
    }

    void plan(const Step& step, Planner& planner) const override {
        planner.add(Remap{.origin = {rectOf(step).x, rectOf(step).y}}, planner.output());
    }

    Step toStartWith(Step step, Size input) const override {
        const Point margin{input.width / 10, input.height / 10};
        return withRect(step, {margin.x, margin.y, input.width - 2 * margin.x, input.height - 2 * margin.y});
    }

    /// Moved, and then cut as needed.
    Step fittedTo(Step step, Size input) const override {
        const Rect rect = rectOf(step);
        const int width = std::clamp(rect.width, 1, input.width);
        const int height = std::clamp(rect.height, 1, input.height);
        return withRect(step, {std::clamp(rect.x, 0, input.width - width),
                               std::clamp(rect.y, 0, input.height - height), width, height});
    }
};

class CropRatioStep : public MoveStep {
public:
    StepInfo describe() const override {
        const auto side = [](std::string_view name, std::string_view label, double initial) {
            return ParameterInfo{.name = name,
                                 .label = label,
                                 .range = {1e-6, 1e9},
                                 .usualRange = {1, 19},
                                 .initial = initial};
        };
        return {.name = "crop-ratio",
                .label = "Crop to a ratio",
                .help = "Keep the largest centred part of this shape; auto turns it to suit each image",
                .action = StepAction::Crop,
                .syntax = Syntax::Ratio,
                .argument = "W:H[,auto]",
                .required = 2,
                .parameters = {side("width", "Width", 3),
                               side("height", "Height", 2),
                               {.name = "orientation",
                                .label = "Turned",
                                .range = {0, 1},
                                .whole = true,
                                .choices = {"fixed", "auto"},
                                .choiceLabels = {"never", "to suit the image"},
                                .type = ParameterType::Choice}},
                .tool = ImageTool::Shape,
                .otherNames = "aspect, square, shape, 3:2, 4:3, 16:9"};
    }

    StepGroup group() const override { return StepGroup::Geometry; }

    Size sizeAfter(const Step& step, Size input) const override {
        double width = step.number("width");
        double height = step.number("height");
        if (step.number("orientation") == 1 && (width - height) * (input.width - input.height) < 0)
            std::swap(width, height);
        const auto side = [](double exact, int most) {
            return int(std::clamp<double>(std::floor(exact + 0.5 + 1e-9), 1, most));
        };
        return {side(input.height * width / height, input.width),
                side(input.width * height / width, input.height)};
    }

    std::optional<int> reach(const Step&) const override { return {}; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }

    void plan(const Step&, Planner& planner) const override {
        const Size from = planner.input();
        const Size to = planner.output();
        planner.add(Remap{.origin = {(from.width - to.width) / 2, (from.height - to.height) / 2}}, to);
    }

    Step toStartWith(Step step, Size) const override {
        step.set("orientation", 1.0);
        return step;
    }
};

template const StepDefinition& listed<StepDefinition, CropRatioStep>();
template const StepDefinition& listed<StepDefinition, CopyStep>();
template const StepDefinition& listed<StepDefinition, FlipStep>();
template const StepDefinition& listed<StepDefinition, CropStep>();

} // namespace texel::detail
