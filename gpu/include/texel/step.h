#pragma once

#include "texel/geometry.h"
#include "texel/sampling.h"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texel {

enum class StepKind { Copy, Scale, Resize, Rotate, Blur };

/// One operation on an image, as a plain value.
struct Step {
    StepKind kind = StepKind::Copy;
    /// In the order of its description's parameters.
    std::vector<double> values;
    Filter filter = Filter::Lanczos;
    Edge edge = Edge::Clamp;
    bool enabled = true;

    bool operator==(const Step&) const = default;
};

struct Interval {
    double low = 0;
    double high = 0;
};

struct ParameterInfo {
    /// The key in a recipe.
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    Interval range;
    /// The part of the range that is worth a slider.
    Interval usualRange;
    double initial = 0;
    bool whole = false;
    /// Equal slider moves should be equal ratios.
    bool logarithmic = false;
    /// When left out it takes the value of the parameter before it.
    bool followsPrevious = false;
};

/// How a step's values are written after its flag.
enum class Syntax { None, List, Size };

/// Everything that the panel, the flags, the help and recipes know about a kind of step.
struct StepInfo {
    StepKind kind;
    /// The flag without its dashes, and the name in a recipe.
    std::string_view name;
    std::string_view label;
    std::string_view help;
    Syntax syntax = Syntax::None;
    /// The flag's argument as the help shows it.
    std::string_view argument;
    std::vector<ParameterInfo> parameters;
    /// The defaults; empty where the step has no use for one.
    std::optional<Filter> filter;
    std::optional<Edge> edge;
};

std::span<const StepInfo> stepCatalog();
const StepInfo& describe(StepKind kind);

/// Indexed by the enums.
constexpr std::array<std::string_view, 4> filterNames{"nearest", "bilinear", "bicubic", "lanczos"};
constexpr std::array<std::string_view, 4> edgeNames{"clamp", "mirror", "wrap", "transparent"};
constexpr std::array<std::string_view, 2> lightNames{"linear", "encoded"};

/// A step with its default filter and edge, and defaults for the values left out.
Step makeStep(StepKind kind, std::vector<double> values = {});

/// Throws an Error that names the value at fault.
void validate(const Step& step);

/// The size after the enabled steps. Throws for an invalid step and for a size past the limits.
Size resultSize(Size source, std::span<const Step> steps);

} // namespace texel
