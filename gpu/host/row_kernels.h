#pragma once

#include "math/rgba.h"
#include "math/shading.h"

#include <cstddef>
#include <cstdint>

// The inner loops of the CPU back end. They are compiled once for each instruction set, so this header
// and their source use plain data only.
namespace texel::host {

using math::Rgba;

/// Light is looked up by the leading bits of its float, which spaces the entries as the eye does.
struct LightIndex {
    static constexpr int octaves8 = 28;
    static constexpr int bits8 = 10;
    static constexpr int octaves16 = 40;
    static constexpr int bits16 = 7;
};

struct DecodeTables {
    /// The light of each level, for each channel.
    const float* light[3];
    /// 8 bits: the alpha of each level.
    const float* alpha8;
    bool straight;
};

/// Null tables stand for the identity.
struct EncodeTables {
    const std::uint8_t* levels8[3];
    const float* levels16[3];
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
    using Encode = void (*)(const Rgba* pixels, int count, const EncodeTables&, void* stored);
    using Sample = void (*)(const SampleLine&, int count, Rgba* out);

    const char* name;
    /// Indexed by Depth.
    Decode decode[3];
    Encode encode[3];
    /// `rows` starts at source pixel `left`; `out` receives the rows, `pitch` apart.
    void (*filterAcross)(const Rgba* rows, int left, const RowWeights&, int groups, Rgba* out, int pitch);
    /// Makes two rows, `pitch` apart, in blocks of 8 pixels: rows must have room to round `count` up.
    void (*filterDown)(const Rgba* const* rows, const float* weights, int taps, int count, Rgba* out,
                       int pitch);
    /// For 2, 4 and 6 taps a side.
    Sample sample[3];
    void (*shade)(const Rgba* pixels, int count, const math::Shading&, int x, int y, Rgba* out);
};

/// The fastest that this processor runs, unless cv::setUseOptimized(false) asks for the plainest.
const RowKernels& rowKernels();

} // namespace texel::host
