#pragma once

#include <texel/image.h>

#include <span>

// Changes of an image's layout that, unlike the engine's, go through doubles and keep NaN and infinity.
namespace texelview::io {

/// Those channels, as `format` describes them.
texel::Image withChannels(const texel::Image& image, std::span<const int> wanted,
                          const texel::Format& format);

/// As colour. Two channels of data become red and green, and a fourth becomes alpha.
texel::Image asRgba(const texel::Image& image);

struct Recast {
    texel::Image image;
    /// No value had to be rounded or clipped.
    bool isExact = true;
};

/// Each number times `scale` plus `offset`. Integers are rounded and clipped, and take 0 for NaN.
Recast recast(const texel::Image& image, texel::Depth depth, double scale = 1, double offset = 0);

/// Pixels that hold a NaN or an infinity.
std::int64_t countNonFinite(const texel::Image& image);

/// Whether premultiplied colour lies under an alpha of 0 anywhere.
bool hasBareLight(const texel::Image& image);

} // namespace texelview::io
