#pragma once

#include "math/tone_map.h"

#include <cmath>

// The steps that look at one pixel at a time, as a short program that one pass runs on each pixel.
namespace texel::math {

enum class Opcode {
    /// a * colour + b
    Gain,
    /// Colour times the weights of its column and its row, from two tables.
    Window,
    /// Between working pixels and straight colour, through the curve if a is 1. The next five work on that.
    ToEncoded,
    ToWorking,
    Curve,
    Lookup1d,
    Lookup3d,
    Levels,
    /// b where a colour is at least a, and otherwise 0.
    Threshold,
    /// With a second image. Mix is a * first + b * second.
    Add,
    Difference,
    Mix,
    /// a is the ToneMap.
    ToneMap,
    Matrix,
};

/// Where a colour falls in a table: colour * scale + offset, kept from 0 to `last`.
struct TableDomain {
    /// Not Rgba, whose padding would take a program past the size of a kernel's parameters.
    float scale[3];
    float offset[3];
    float last;

    TEXEL_SHARED Rgba operator()(Rgba color) const {
        return Rgba{saturate(color.r * scale[0] + offset[0]), saturate(color.g * scale[1] + offset[1]),
                    saturate(color.b * scale[2] + offset[2]), 0} *
               last;
    }
    /// The entry below a position, short of the last so that there is one above.
    TEXEL_SHARED int below(float position) const { return int(position < last - 1 ? position : last - 1); }
};

struct Levels {
    float low, scale, exponent;
    /// A root is so steep at 0 that the rounding in a value that is truly `low` would show.
    float noise;

    TEXEL_SHARED Rgba operator()(Rgba p) const {
        const auto level = [&](float value) {
            const float unit = saturate((value - low) * scale);

#ifdef __CUDA_ARCH__
            const float power = __powf(unit, exponent);
#else
            const float power = exponent == 1 ? unit : powf(unit, exponent);
#endif
            return unit > noise ? power : 0;
        };
        return {level(p.r), level(p.g), level(p.b), p.a};
    }
};

TEXEL_SHARED Rgba threshold(Rgba p, float least, float white) {
    return {p.r >= least ? white : 0, p.g >= least ? white : 0, p.b >= least ? white : 0, p.a};
}

/// An instruction needs at most one, and a program must fit in a kernel's parameters.
union Coefficients {
    TableDomain domain;
    Levels levels;
    ColorMatrix matrix;
};

/// Without `keepsLight`, a pixel whose alpha is not positive has no colour, here and below.
TEXEL_SHARED Rgba gain(Rgba p, float a, float b, bool keepsLight) {
    const float factor = p.a > 0 || keepsLight ? a : 0;
    return {p.r * factor + b * p.a, p.g * factor + b * p.a, p.b * factor + b * p.a, p.a};
}

TEXEL_SHARED Rgba transform(Rgba p, const ColorMatrix& matrix, bool keepsLight) {
    return matrix(p.a > 0 || keepsLight ? p : scaleColor(p, 0));
}

TEXEL_SHARED Rgba toneMap(Rgba p, float map, bool keepsLight) {
    return toneMapped(ToneMap(int(map)), p.a > 0 || keepsLight ? p : scaleColor(p, 0));
}

/// The alpha that a straight pixel has while it stands for light under an alpha of 0.
constexpr float bareLight = -1e30F;

TEXEL_SHARED Rgba toStraight(Rgba p, bool keepsLight) {
    const bool isBare = keepsLight && p.a <= 0 && (p.r != 0 || p.g != 0 || p.b != 0);
    return isBare ? Rgba{p.r, p.g, p.b, bareLight} : unpremultiply(p);
}

TEXEL_SHARED Rgba fromStraight(Rgba p) {
    return p.a == bareLight ? Rgba{p.r, p.g, p.b, 0} : premultiply(p);
}

TEXEL_SHARED Rgba combine(Opcode opcode, Rgba p, Rgba q, float a, float b) {
    const float alpha = p.a > q.a ? p.a : q.a;
    if (opcode == Opcode::Add)
        return {p.r + q.r, p.g + q.g, p.b + q.b, alpha};
    if (opcode == Opcode::Difference)
        return {fabsf(p.r - q.r), fabsf(p.g - q.g), fabsf(p.b - q.b), alpha};
    return p * a + q * b;
}

/// A function of one colour, on four numbers of which none is alpha.
template <typename Function>
TEXEL_SHARED Rgba onData(Rgba p, Function function) {
    const Rgba first = function(Rgba{p.r, p.g, p.b, 1});
    return {first.r, first.g, first.b, function(Rgba{p.a, p.a, p.a, 1}).r};
}

TEXEL_SHARED Rgba combineData(Opcode opcode, Rgba p, Rgba q, float a, float b) {
    const Rgba first = combine(opcode, p, q, a, b);
    return {first.r, first.g, first.b, combine(opcode, {p.a, 0, 0, 0}, {q.a, 0, 0, 0}, a, b).r};
}

/// `entry(index)` gives the table's red, green and blue.
template <typename Entry>
TEXEL_SHARED Rgba lookUp1d(Rgba color, const TableDomain& domain, Entry entry) {
    const Rgba at = domain(color);
    const int r = domain.below(at.r);
    const int g = domain.below(at.g);
    const int b = domain.below(at.b);
    const Rgba low{entry(r).r, entry(g).g, entry(b).b, color.a};
    const Rgba high{entry(r + 1).r, entry(g + 1).g, entry(b + 1).b, color.a};
    return low + (high - low) * Rgba{at.r - float(r), at.g - float(g), at.b - float(b), 0};
}

/// Tetrahedral: from the cell's near corner to its far one, along the axes in the order of their fractions.
template <typename Entry>
TEXEL_SHARED Rgba lookUp3d(Rgba color, const TableDomain& domain, Entry entry) {
    const Rgba at = domain(color);
    const int r = domain.below(at.r);
    const int g = domain.below(at.g);
    const int b = domain.below(at.b);
    const float x = at.r - float(r);
    const float y = at.g - float(g);
    const float z = at.b - float(b);
    const int side = int(domain.last) + 1;
    const int near = (b * side + g) * side + r;
    const int far = near + 1 + side + side * side;
    const bool xFirst = x >= y && x >= z;
    const bool zLast = z <= x && z <= y;
    const float most = xFirst ? x : y >= z ? y : z;
    const float least = zLast ? z : y <= x ? y : x;
    const float middle = x + y + z - most - least;
    const Rgba result = entry(near) * (1 - most) +
                        entry(near + (xFirst   ? 1
                                      : y >= z ? side
                                               : side * side)) *
                            (most - middle) +
                        entry(far - (zLast    ? side * side
                                     : y <= x ? side
                                              : 1)) *
                            (middle - least) +
                        entry(far) * least;
    return {result.r, result.g, result.b, color.a};
}

} // namespace texel::math
