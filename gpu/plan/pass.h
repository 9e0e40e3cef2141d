#pragma once

#include "math/limits.h"
#include "math/map_colors.h"
#include "plan/axis_filter.h"
#include "texel/step.h"
#include "texel/user_kernel.h"

// What a step with code of its own is given to run a pass.
namespace texel::host {
struct Job;
}
namespace texel::cuda {
class FilterJob;
}

namespace texel::detail {

/// How stored pixels become working pixels, or the reverse. The default is the working format itself.
struct Encoding {
    Depth depth = Depth::F32;
    TransferCurve curve = TransferCurve::linear();
    /// Loads multiply colour by alpha and stores divide by it. Only Convert takes RGBA integers without.
    bool straight = false;
    int channels = 4;
    bool isData = false;
    /// Integers keep their numbers, instead of having 1 for white.
    bool isUnscaled = false;
    /// Stores of floats go through math::settleAlpha().
    bool settlesAlpha = false;

    /// RGBA of 8 bits, 16 bits and floats, and one channel of floats, have kernels of their own.
    bool hasOwnKernels() const {
        if (depth == Depth::F32)
            return (channels == 4 || channels == 1) && curve == TransferCurve::linear();
        return (depth == Depth::U8 || depth == Depth::U16) && channels == 4 && !isData && !isUnscaled;
    }
    /// The GPU's quick kernels take three floats too. They read no tables, and would wrap a level that a
    /// curve puts past black or white.
    bool suitsGpuKernels() const;
    /// The stored number that stands for a working value of 1.
    double unit() const { return isUnscaled ? 1 : traitsOf(depth).white; }
    Format storage() const { return {.depth = depth, .channels = channels}; }
    bool operator==(const Encoding&) const = default;
};

Encoding encodingOf(const Format& format, Light light = Light::Linear);

/// What lies between passes: floats multiplied by alpha, or one float where that says all.
inline Encoding workingEncoding(bool isOneChannel) {
    return {.channels = isOneChannel ? 1 : 4};
}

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

/// How coarsely a Resample may work, unseen. Each kind allows those before it.
enum class Leeway {
    None,
    /// A blur that ends in whole levels, unmagnified: each value may be wrong by a few millionths of itself.
    Fine,
    /// It ends in 8 bits, unmagnified, so it may be wrong by 0.01% of white, even at black.
    Slight,
    /// Also, no weight is negative and no value is far above white, so that halves will do.
    Halves
};

struct Resample {
    AxisFilter x;
    AxisFilter y;
    Leeway leeway = Leeway::None;

    /// The same on both axes, and at the source's own size.
    bool isGaussianWithin(int radius) const;
    bool operator==(const Resample&) const = default;
};

struct Rotate {
    math::Rotation rotation;
    Filter filter;
    Edge edge;

    bool operator==(const Rotate&) const = default;
};

/// A step that computes each pixel from those within a square around it, with code of its own.
struct Neighbourhood {
    Step step;
    int reach;
    /// The lanes that say something: 1 for one channel, and 3 where the fourth is always 1.
    int lanes = 4;
    /// It only picks among the values of an opaque image, so it takes and leaves them as they are stored.
    bool picksStored = false;
    /// It reads and writes any encoding by itself, NaN and infinity included.
    bool seesNonFinite = false;
    /// The three colour lanes repeat one channel.
    bool isGrey = false;
    /// As in Pointwise.
    bool isData = false;
    bool keepsLight = false;
    bool workingIsEncoded = false;
    TransferCurve curve = TransferCurve::linear();
    std::optional<Rect> wholeImage;

    /// Its every result is one of the values that it reads.
    bool onlySelects = false;
    /// It passes over math::absentMark. The middle of an even count is then the mean of two, or the lower.
    bool skipsAbsent = false;
    bool splitsTies = false;

    bool hasAlpha() const { return lanes == 4 && !isData; }
    bool operator==(const Neighbourhood&) const = default;
};

/// A step whose every pixel may depend on all of its source.
struct WholeImage {
    Step step;
    /// For one that makes one channel of floats from that.
    std::array<float, 3> luminance;
    /// As in Neighbourhood.
    bool seesNonFinite = false;
    bool isData = false;
    bool hasAlpha = false;
    bool operator==(const WholeImage&) const = default;
};

/// Steps that look at one pixel at a time.
struct Pointwise {
    std::vector<Step> steps;
    /// The image's own curve, which working pixels have already been through or not.
    TransferCurve curve = TransferCurve::linear();
    bool workingIsEncoded = false;
    /// The fourth lane is a number like the others, and not alpha.
    bool isData = false;
    /// In place of steps: the weights of the source and of the one operand.
    std::optional<std::array<float, 2>> mix;
    /// Where the pass is only a tile: the image's place, seen from the tile.
    std::optional<Rect> wholeImage;
    /// The image is premultiplied, so colour under an alpha of 0 is light.
    bool keepsLight = false;
    /// The primaries of its source.
    Matrix3 toSrgb = identityMatrix;
    /// The working light is encoded, but the pass before has left it linear to change its space.
    bool encodesFirst = false;

    bool operator==(const Pointwise&) const = default;
};

/// From one channel of floats, infinities included, to opaque 8-bit colours.
struct Colorize {
    math::MapColors colors;
    bool operator==(const Colorize&) const = default;
};

constexpr int mostFusedSteps = 8;

/// A second input of a pass, of the output's size.
struct Operand {
    /// Empty for the input of the step that the pass belongs to.
    SecondImagePtr image;
    Encoding encoding;
    /// To the working primaries; and then through the curve, if the working light is encoded.
    Matrix3 matrix = identityMatrix;
    bool encodes = false;

    bool operator==(const Operand&) const = default;
};

using math::Renumbering;

using Operation = std::variant<Remap, Convert, Resample, Rotate, Neighbourhood, WholeImage, Pointwise,
                               Colorize, Renumbering>;

/// Where a pass that runs a compiled kernel leaves word of it. Copies share it, and it tells no two passes
/// apart.
struct ReportSlot {
    std::shared_ptr<std::optional<KernelReport>> place;

    void fill(KernelReport report) const {
        if (place)
            *place = std::move(report);
    }
    bool operator==(const ReportSlot&) const { return true; }
};

/// One trip over an image. Steps are planned as passes, and passes are all that a back end implements.
struct Pass {
    Operation operation;
    Size size;
    Encoding in;
    Encoding out;
    std::vector<Operand> operands;
    /// On a Resample that blurs: the result is operand + amount * (operand - blur) instead.
    std::optional<double> sharpening;
    /// The part of the output that anything reads; a back end may leave the rest out.
    Rect needed = Rect::of(size);

    /// On a Resample or a bicubic Rotate: its result is held to the values that it reads. Given an operand,
    /// it takes that for its result, and only holds it.
    bool limitsRinging = false;
    ReportSlot report;
    /// Its result is only resampled, and then blurred in halves, so it may be kept in halves too.
    bool mayStoreHalves = false;

    bool seesNonFinite() const;
    bool onlyLimits() const { return limitsRinging && !operands.empty(); }
    /// For an image that lies within the pass.
    Encoding between() const { return workingEncoding(in.channels == 1 && out.channels == 1); }
    bool operator==(const Pass&) const = default;
};

/// Where each pixel of a Resample or a Rotate lies in its source.
struct Sampling {
    /// Pixel (x, y) is at origin + x * across + y * down.
    double origin[2], across[2], down[2];
    float lobeX, lobeY;
    int lobes;
    Edge edge;

    explicit Sampling(const Pass& pass);

    TEXEL_SHARED math::Footprint of(int x, int y) const {
        return {origin[0] + x * across[0] + y * down[0], origin[1] + x * across[1] + y * down[1], lobeX,
                lobeY, lobes};
    }
};

/// For std::visit, which does not compile with a kind of pass left out.
template <typename... Functions>
struct Cases : Functions... {
    using Functions::operator()...;
};
template <typename... Functions>
Cases(Functions...) -> Cases<Functions...>;

inline Rect grown(Rect rect, int margin) {
    return {rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

enum class Axis { X, Y };

/// A Resample pass as one pass for each axis. The axis that shrinks much more goes first, to keep the
/// image between them small; otherwise the preferred one.
std::pair<Pass, Pass> splitByAxis(const Pass& pass, Axis preferred);

/// The part of its source that a pass reads for the part that is needed of it.
Rect sourceNeeded(const Pass& pass, Size source);

} // namespace texel::detail
