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

ParameterInfo cropValue(std::string_view name, std::string_view label, double least) {
    ParameterInfo parameter = length(name, label);
    parameter.range = {least, maxSide};
    parameter.usualRange.low = parameter.initial = least;
    return parameter;
}

StepInfo withSecondImage(StepKind kind, std::string_view name, std::string_view label,
                         std::string_view help) {
    return {kind, name, label, help, Syntax::ImageFile, "FILE"};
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
         .help = "Scale to a size in pixels; a side left out keeps the proportions",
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
        {.kind = StepKind::Sharpen,
         .name = "sharpen",
         .label = "Sharpen",
         .help = "Add back what a Gaussian blur takes away, times an amount",
         .syntax = Syntax::List,
         .argument = "SIGMA[,AMOUNT]",
         .parameters = {sigma(1),
                        {.name = "amount",
                         .label = "Amount",
                         .range = {-100, 100},
                         .usualRange = {0, 4},
                         .initial = 1}},
         .edge = Edge::Clamp},
        {.kind = StepKind::Flip,
         .name = "flip",
         .label = "Flip",
         .help = "Swap left and right (h), or top and bottom (v)",
         .syntax = Syntax::Choice,
         .argument = "h|v",
         .parameters =
             {{.name = "axis", .label = "Axis", .range = {0, 1}, .whole = true, .choices = {"h", "v"}}}},
        {.kind = StepKind::Crop,
         .name = "crop",
         .label = "Crop",
         .help = "Keep a rectangle, which must lie within the image",
         .syntax = Syntax::Region,
         .argument = "WxH+X+Y",
         .parameters = {cropValue("width", "Width", 1), cropValue("height", "Height", 1),
                        cropValue("x", "Left", 0), cropValue("y", "Top", 0)}},
        {.kind = StepKind::Gain,
         .name = "gain",
         .label = "Gain",
         .help = "Multiply colour by A and add B",
         .syntax = Syntax::List,
         .argument = "A[,B]",
         .parameters =
             {{.name = "factor",
               .label = "Factor",
               .unit = "×",
               .range = {-1e9, 1e9},
               .usualRange = {0.0625, 16},
               .initial = 1,
               .logarithmic = true},
              {.name = "offset", .label = "Offset", .range = {-1e9, 1e9}, .usualRange = {-0.36, 0.36}}}},
        {.kind = StepKind::Curve,
         .name = "curve",
         .label = "Curve",
         .help = "Map encoded values, from 0 to 1, along a smooth curve through the points",
         .syntax = Syntax::Points,
         .argument = "X:Y,X:Y..."},
        {.kind = StepKind::Lut,
         .name = "lut",
         .label = "Colour table",
         .help = "Map encoded colours through a 1D or 3D table",
         .syntax = Syntax::TableFile,
         .argument = "FILE.cube"},
        {.kind = StepKind::Window,
         .name = "window",
         .label = "Gaussian window",
         .help = "Darken towards the edges; sigma is a share of the image's size",
         .syntax = Syntax::List,
         .argument = "SIGMA",
         .parameters = {{.name = "sigma",
                         .label = "Sigma",
                         .range = {1e-6, 1e6},
                         .usualRange = {0.05, 2},
                         .initial = 0.4,
                         .logarithmic = true}}},
        withSecondImage(StepKind::Add, "add", "Add an image", "Add a second image of the same size"),
        withSecondImage(StepKind::Difference, "difference", "Difference",
                        "Take the absolute difference from a second image"),
        {.kind = StepKind::Blend,
         .name = "blend",
         .label = "Blend",
         .help = "Mix in a share T of a second image",
         .syntax = Syntax::ImageFile,
         .argument = "FILE[,T]",
         .parameters =
             {{.name = "share", .label = "Share", .range = {0, 1}, .usualRange = {0, 1}, .initial = 0.5}}},
    };
    return catalog;
}

const StepInfo& describe(StepKind kind) {
    return stepCatalog()[std::size_t(kind)];
}

} // namespace texel
