#pragma once

#include <texel/image.h>

#include <QString>

#include <limits>
#include <span>
#include <type_traits>

// Between the rows that files hold and rows of RGBA.
namespace texelview::io {

template <typename Sample>
constexpr Sample opaque = std::is_floating_point_v<Sample> ? Sample(1) : std::numeric_limits<Sample>::max();

constexpr int bytesPerSample(texel::Depth depth) {
    return texel::traitsOf(depth).bytes;
}

/// As NumPy spells it.
inline QString nameOf(texel::Depth depth) {
    const std::string_view name = texel::traitsOf(depth).name;
    return QString::fromLatin1(name.data(), qsizetype(name.size()));
}

/// NumPy's short form, such as "f4".
std::string codeOf(texel::Depth depth);
std::optional<texel::Depth> depthWithCode(std::string_view code);

/// Calls the visitor with a value of the sample type of a depth that files are read at.
template <typename Visitor>
void withSampleType(texel::Depth depth, Visitor visitor) {
    if (depth == texel::Depth::U8)
        visitor(std::uint8_t{});
    else if (depth == texel::Depth::U16)
        visitor(std::uint16_t{});
    else
        visitor(float{});
}

enum class SampleType { Unsigned, Signed, Float };

struct SampleLayout {
    /// 1 for grey, 3 for RGB, 4 for CMYK.
    int colors = 3;
    /// Follows the colours.
    bool alpha = false;
    /// Samples a pixel, with any that are not used.
    int channels = 3;
    /// Sizes that are no whole number of bytes are packed from the high bit down.
    int bits = 8;
    SampleType type = SampleType::Unsigned;
    bool bigEndian = false;
    /// The value of white where that is not all bits set.
    std::uint32_t maximum = 0;
    /// Grey only: 0 is white.
    bool inverted = false;

    texel::Depth depth() const;
    std::size_t rowBytes(int width) const { return (std::size_t(width) * channels * bits + 7) / 8; }
};

/// Brings samples to the layout's depth and full range. Returns `stored` when they have both already,
/// and otherwise the scratch memory.
const void* widenSamples(const SampleLayout& layout, const std::uint8_t* stored, std::size_t count,
                         std::vector<std::uint8_t>& scratch);

/// Widened samples to RGBA. CMYK fills all four channels.
void spreadToRgba(const SampleLayout& layout, const void* samples, int width, void* rgba);

/// Widened samples to a place in an image of four channels, or of one.
void placeSamples(const SampleLayout& layout, const void* samples, int width, texel::Image& image,
                  texel::Point at);

inline void unpackRow(const SampleLayout& layout, const std::uint8_t* stored, int width, void* rgba,
                      std::vector<std::uint8_t>& scratch) {
    spreadToRgba(layout, widenSamples(layout, stored, std::size_t(width) * layout.channels, scratch), width,
                 rgba);
}

/// The index-th value of a row that is packed from the high bit down; up to 32 bits.
std::uint32_t packedValue(const std::uint8_t* stored, std::size_t index, int bits);

using Rgba8 = std::array<std::uint8_t, 4>;
using Palette = std::array<Rgba8, 256>;
Palette blackPalette();
void unpackIndexedRow(const Palette& palette, int bits, const std::uint8_t* stored, int width, void* rgba);

/// Copies the wanted channels of `count` pixels that have `channels` each.
void gatherChannels(const void* pixels, int count, int sampleBytes, int channels, std::span<const int> wanted,
                    void* out);

} // namespace texelview::io
