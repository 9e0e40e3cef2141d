#pragma once

#include "math/interpolation.h"
#include "plan/axis_filter.h"
#include "texel/step.h"

#include <variant>

namespace texel::detail {

/// How stored pixels become working pixels, or the reverse. The default is the working format itself.
struct Encoding {
    Depth depth = Depth::F32;
    /// Only Convert applies a curve to floats.
    TransferCurve curve = TransferCurve::linear();
    /// Loads multiply colour by alpha and stores divide by it. Only Convert takes integers without.
    bool straight = false;

    bool operator==(const Encoding&) const = default;
};

Encoding encodingOf(const Format& format, Light light = Light::Linear);

/// Moves pixels without looking at them: output (x, y) is source origin + x * across + y * down.
struct Remap {
    Point origin;
    Point across{1, 0};
    Point down{0, 1};

    Point sourceOf(int x, int y) const {
        return {origin.x + x * across.x + y * down.x, origin.y + x * across.y + y * down.y};
    }
    bool operator==(const Remap&) const = default;
};

/// Changes only the encoding.
struct Convert {
    bool operator==(const Convert&) const = default;
};

struct Resample {
    AxisFilter x;
    AxisFilter y;

    bool operator==(const Resample&) const = default;
};

struct Rotate {
    math::Rotation rotation;
    Filter filter;
    Edge edge;

    bool operator==(const Rotate&) const = default;
};

/// Steps that look at one pixel at a time. A Sharpen here takes its blur as the source.
struct Pointwise {
    std::vector<Step> steps;
    /// The image's own curve, which working pixels have already been through or not.
    TransferCurve curve;
    bool workingIsEncoded;
    /// Where the pass is only a tile: the image's place, seen from the tile.
    std::optional<Rect> wholeImage;

    bool operator==(const Pointwise&) const = default;
};
constexpr int mostFusedSteps = 8;

/// A second input of a pass, of the output's size.
struct Operand {
    /// Empty for the input of the step that the pass belongs to.
    SecondImage image;
    Encoding encoding;
    /// To the working primaries; and then through the curve, if the working light is encoded.
    Matrix3 matrix = identityMatrix;
    bool encodes = false;

    bool operator==(const Operand&) const = default;
};

/// One trip over an image. Steps are planned as passes, and passes are all that a back end implements.
struct Pass {
    std::variant<Remap, Convert, Resample, Rotate, Pointwise> operation;
    Size size;
    Encoding in;
    Encoding out;
    std::vector<Operand> operands;
    /// On a Resample that blurs: the result is operand + amount * (operand - blur) instead.
    std::optional<double> sharpening;
    /// The part of the output that anything reads; a back end may leave the rest out.
    Rect needed = Rect::of(size);

    bool operator==(const Pass&) const = default;
};

enum class Axis { X, Y };

/// A Resample pass as one pass for each axis. The axis that shrinks much more goes first, to keep the
/// image between them small; otherwise the preferred one.
std::pair<Pass, Pass> splitByAxis(const Pass& pass, Axis preferred);

/// The part of its source that a pass reads for the part that is needed of it.
Rect sourceNeeded(const Pass& pass, Size source);

} // namespace texel::detail
