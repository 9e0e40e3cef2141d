#pragma once

#include "math/shading.h"
#include "runtime/host/instruction_sets.h"

// The inner loops of the CPU back end. They are compiled once for each instruction set, so this header
// and their source use plain data only.
namespace texel::host {

using math::Rgba;

struct DecodeTables {
    /// The light of each level, for each channel.
    const float* light[3];
    /// 8 bits: the alpha of each level.
    const float* alpha8;
    bool straight;
    /// The tables hold only level / white.
    bool isLinear;
};

/// Either direction of a parametric transfer curve:
/// result = value < knee ? slope * value : scale * (inner * value + shift) ^ exponent + offset.
struct Formula {
    float knee, slope, inner, shift, exponent, scale, offset;
};

struct EncodeRule {
    /// From light to encoded values; null for the identity.
    const Formula* curve;
    bool straight;
};

/// The weights of a run of outputs, as in detail::WeightTable with groups of two.
struct RowWeights {
    /// Pairs of first pixel and count.
    const int* spans;
    const float* weights;
    int stride;
};

/// A straight line of samples through a patch of pixels, in units where centres are whole.
struct SampleLine {
    const Rgba* patch;
    int pitch;
    float x, y, stepX, stepY;
};

/// Rows that filterAcross takes at once, interleaved pixel by pixel.
constexpr int interleavedRows = 4;
/// Both filters make two outputs from each pixel that they load, as loads are what limits them.
constexpr int outputsPerGroup = 2;

struct RowKernels {
    using Decode = void (*)(const void* stored, int count, const DecodeTables&, Rgba* out, int outStride);
    using Encode = void (*)(const Rgba* pixels, int count, const EncodeRule&, void* stored);
    using Sample = void (*)(const SampleLine&, int count, Rgba* out);

    const char* name;
    /// RGBA by its Depth, and then one channel of floats.
    static constexpr int oneFloat = 3;
    Decode decode[4];
    Encode encode[4];
    /// `rows` starts at source pixel `left`; `out` receives the rows, `pitch` apart.
    void (*filterAcross)(const Rgba* rows, int left, const RowWeights&, int groups, Rgba* out, int pitch);
    /// Makes two rows, `pitch` apart, in blocks of 8 pixels: rows must have room to round `count` up.
    void (*filterDown)(const Rgba* const* rows, const float* weights, int taps, int count, Rgba* out,
                       int pitch);
    /// To colour, in place and mirrored below 0. There must be room to round `count` up to an even number.
    void (*applyFormula)(Rgba* pixels, int count, const Formula&);
    /// For 2, 4 and 6 taps a side.
    Sample sample[3];
    /// For 4, by the rule of math::withoutRinging(). Where math::isNearCentre(), it only sets `isLeft`.
    void (*sampleWithoutRinging)(const SampleLine&, int count, Rgba* out, bool* isLeft);
    void (*shade)(const Rgba* pixels, int count, const math::Shading&, int x, int y, Rgba* out);

    static const RowKernels baseline, avx2;
};

inline const RowKernels& rowKernels() {
    return fastest<RowKernels>();
}

} // namespace texel::host
