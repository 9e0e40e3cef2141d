#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"

#include <cmath>

namespace texel::detail {
namespace {

double roundedSide(double exact) {
    // 45 x 0.7 is 31.5 to whoever typed it, and a hair less in binary.
    return std::max(1.0, std::floor(exact + 0.5 + 1e-9));
}

ParameterInfo factor(std::string_view name, std::string_view label, bool followsPrevious) {
    return {.name = name,
            .label = label,
            .unit = "×",
            .range = {1e-9, 1e9},
            .usualRange = {0.0625, 4},
            .initial = 1,
            .logarithmic = true,
            .followsPrevious = followsPrevious};
}

/// The range is wider than an image may be, so that the message for too large a size names the size.
ParameterInfo length(std::string_view name, std::string_view label, Point sliderEnd) {
    return {.name = name,
            .label = label,
            .unit = "px",
            .range = {0, 1e12},
            .usualRange = {0, 8192},
            .whole = true,
            .sliderEndInSides = sliderEnd};
}

} // namespace

/// They differ only in how the size is given.
class ResamplingStep : public StepDefinition {
public:
    StepGroup group() const override { return StepGroup::Geometry; }
    std::optional<int> reach(const Step&) const override { return {}; }
    double cost(const Step&) const override { return 1; }
    bool magnifiesErrors() const override { return false; }

    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.kind = StepKind::Resize;
        step.parameters = {{"width", double(copy.wantedResult.width)},
                           {"height", double(copy.wantedResult.height)}};
        return step;
    }

    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.resampled(step);
    }

    void plan(const Step& step, Planner& planner) const override {
        const Filter filter = planner.filterFor(step);
        const Size from = planner.input();
        const Size to = planner.output();
        const auto axis = [&](int before, int after) {
            return scalingFilter(filter, before, after, 0, double(before) / after, step.edge);
        };
        if (to != from)
            planner.addResampling(step, Resample{axis(from.width, to.width), axis(from.height, to.height)},
                                  filter == Filter::Nearest ? Edge::Clamp : step.edge);
    }
};

class ScaleStep : public ResamplingStep {
public:
    StepInfo describe() const override {
        return {.name = "scale",
                .label = "Scale",
                .help = "Multiply the size by a factor, or by one for each axis",
                .action = StepAction::Rescale,
                .argument = "F[,FY]",
                .filter = Filter::Lanczos,
                .edge = Edge::Clamp,
                .parameters = {factor("x", "Width", false), factor("y", "Height", true)},
                .shortcut = "Ctrl+L",
                .otherNames = "enlarge, shrink, zoom, upscale, downscale, resample"};
    }

    Size sizeAfter(const Step& step, Size input) const override {
        return checkedSize(roundedSide(input.width * step.number("x")),
                           roundedSide(input.height * step.number("y")));
    }
};

class ResizeStep : public ResamplingStep {
public:
    StepInfo describe() const override {
        return {.name = "resize",
                .label = "Resize",
                .help = "Scale to a size in pixels; a side left out keeps the proportions",
                .action = StepAction::Rescale,
                .syntax = Syntax::Size,
                .argument = "WxH|Wx|xH",
                .required = 0,
                .filter = Filter::Lanczos,
                .edge = Edge::Clamp,
                .parameters = {length("width", "Width", {2, 0}), length("height", "Height", {0, 2})},
                .otherNames = "size, pixels, enlarge, shrink, resample"};
    }

    Size sizeAfter(const Step& step, Size input) const override {
        const double width = step.number("width");
        const double height = step.number("height");
        if (width == 0 && height == 0)
            return input;
        return checkedSize(width > 0 ? width : roundedSide(input.width * height / input.height),
                           height > 0 ? height : roundedSide(input.height * width / input.width));
    }

    Step toStartWith(Step step, Size input) const override {
        step.set("width", double(input.width));
        return step;
    }
};

class FitStep : public ResamplingStep {
public:
    StepInfo describe() const override {
        return {.name = "fit",
                .label = "Fit within",
                .help = "Shrink to fit a size, keeping the proportions; never enlarge",
                .action = StepAction::Rescale,
                .syntax = Syntax::Size,
                .argument = "WxH",
                .required = 0,
                .filter = Filter::Lanczos,
                .edge = Edge::Clamp,
                .parameters = {length("width", "Width", {1, 1}), length("height", "Height", {1, 1})},
                .otherNames = "long edge, thumbnail, shrink, limit, web size"};
    }

    Size sizeAfter(const Step& step, Size input) const override {
        const auto ratio = [&](std::string_view name, int side) {
            return step.number(name) > 0 ? step.number(name) / side : 1;
        };
        const double factor = std::min({ratio("width", input.width), ratio("height", input.height), 1.0});
        return checkedSize(roundedSide(input.width * factor), roundedSide(input.height * factor));
    }

    Step toStartWith(Step step, Size input) const override {
        step.setNumbers(std::vector<double>(2, std::min(2048, std::max(input.width, input.height))));
        return step;
    }
};

template const StepDefinition& listed<StepDefinition, FitStep>();
template const StepDefinition& listed<StepDefinition, ScaleStep>();
template const StepDefinition& listed<StepDefinition, ResizeStep>();

} // namespace texel::detail
