#pragma once

#include "core/sources/source.h"
#include "io/recipes/recipe.h"
#include <texel/metrics.h>

#include <span>

namespace texelview {

// Which look an image starts with, and which images have one together.

ValueSettings usualLookOf(const Frame& image);

/// Their numbers mean the same, so that one look suits both.
bool areAlike(const texel::Format& a, texel::Size sizeOfA, const texel::Format& b, texel::Size sizeOfB);

/// Colour that is fine as it is, and that a colour map would only spoil.
bool isPhoto(const texel::Format& format);
/// One channel of not too many whole numbers. It looks at every pixel.
bool looksLikeLabels(const Frame& image);

/// What the command line says. Among several images, each setting goes to those that it suits, if any does.
struct LookOptions {
    std::optional<RangeMode> mode;
    texel::Interval range{0, 1};
    std::optional<texel::ColorMap> map;
    std::optional<texel::Stretch> stretch;
    std::optional<texel::ToneMap> toneMap;

    ValueSettings over(ValueSettings look, const Frame& image, std::span<const Frame> all) const;
};

/// For pixels that come from more of a stack than that frame.
Opening openingOfStack(const Frame& image);

/// The look's own, or else the usual ones: all channels, or an even choice of many. Empty without several.
std::vector<ChannelLook> channelLooksOf(const io::FileInfo& info, const ValueSettings& look);

/// The error map that suits a pair.
texel::MapKind usualMapOf(const Frame& a, const Frame& b);

} // namespace texelview
