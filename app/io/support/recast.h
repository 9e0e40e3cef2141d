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

/// Such a number is clipped in a half.
bool exceedsHalves(double number);

struct Recast {
    texel::Image image;
    /// No value had to be rounded or clipped.
    bool isExact = true;
};

/// Each number times `scale` plus `offset`. Integers are rounded and clipped, and take 0 for NaN.
Recast recast(const texel::Image& image, texel::Depth depth, double scale = 1, double offset = 0);

struct RecastData {
    texel::Image image;
    /// Samples that lay beyond the type's range, and missing ones that had to become 0.
    std::int64_t clipped = 0;
    std::int64_t lost = 0;
    bool isExact = true;
};

/// The same for data. What is missing becomes `noData` if there is one, and nothing else does.
RecastData recastData(const texel::Image& image, texel::Depth depth, std::optional<double> noData,
                      double scale = 1, double offset = 0);

/// Those with such a sample.
std::int64_t countPixelsWith(const texel::Image& image, bool (*isSuch)(double));
/// Pixels that hold a NaN or an infinity.
std::int64_t countNonFinite(const texel::Image& image);

/// Whether premultiplied colour lies under an alpha of 0 anywhere.
bool hasBareLight(const texel::Image& image);

} // namespace texelview::io
