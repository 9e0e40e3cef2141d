#include "texel/step.h"

namespace texel {
namespace {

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
ParameterInfo length(std::string_view name, std::string_view label) {
    return {.name = name,
            .label = label,
            .unit = "px",
            .range = {0, 1e12},
            .usualRange = {0, 8192},
            .whole = true};
}

ParameterInfo sigma(double initial) {
    return {.name = "sigma",
            .label = "Sigma",
            .unit = "px",
            .range = {0, 1000},
            .usualRange = {0, 200},
            .initial = initial,
            .logarithmic = true};
}

} // namespace

std::span<const StepInfo> stepCatalog() {
    static const std::vector<StepInfo> catalog{
        {.kind = StepKind::Copy, .name = "copy", .label = "Copy", .help = "Copy every pixel, bit for bit"},
        {.kind = StepKind::Scale,
         .name = "scale",
         .label = "Scale",
         .help = "Multiply the size by a factor, or by one for each axis",
         .syntax = Syntax::List,
         .argument = "F[,FY]",
         .parameters = {factor("x", "Width", false), factor("y", "Height", true)},
         .filter = Filter::Lanczos,
         .edge = Edge::Clamp},
        {.kind = StepKind::Resize,
         .name = "resize",
         .label = "Resize",
         .help = "Scale to a size in pixels; a side left out or 0 keeps the proportions",
         .syntax = Syntax::Size,
         .argument = "WxH|Wx|xH",
         .parameters = {length("width", "Width"), length("height", "Height")},
         .filter = Filter::Lanczos,
         .edge = Edge::Clamp},
        {.kind = StepKind::Rotate,
         .name = "rotate",
         .label = "Rotate",
         .help = "Turn clockwise about the centre; the canvas grows to fit",
         .syntax = Syntax::List,
         .argument = "DEGREES",
         .parameters = {{.name = "degrees",
                         .label = "Angle",
                         .unit = "°",
                         .range = {-1e9, 1e9},
                         .usualRange = {-180, 180}}},
         .filter = Filter::Bicubic,
         .edge = Edge::Transparent},
        {.kind = StepKind::Blur,
         .name = "blur",
         .label = "Gaussian blur",
         .help = "Blur with a Gaussian of this standard deviation in pixels",
         .syntax = Syntax::List,
         .argument = "SIGMA",
         .parameters = {sigma(2)},
         .edge = Edge::Clamp},
    };
    return catalog;
}

const StepInfo& describe(StepKind kind) {
    return stepCatalog()[std::size_t(kind)];
}

} // namespace texel
