#pragma once

#include "texel/engine.h"

#include <texel/metrics.h>

#include <cstdint>

namespace texel {

/// Where an image's edges fall in a frame, in the frame's pixels.
struct Placement {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    bool operator==(const Placement&) const = default;
};

/// Diverging is white in its middle. Labels gives each whole number a colour unlike its neighbours', and
/// needs no range.
enum class ColorMap { Grey, Viridis, Magma, Turbo, Diverging, Labels };

/// Indexed by the enums.
constexpr std::array<std::string_view, 6> colorMapNames{"grey",  "viridis",   "magma",
                                                        "turbo", "diverging", "labels"};
constexpr std::array<std::string_view, 3> toneMapNames{"none", "reinhard", "aces"};

/// Opaque sRGB, from the low end of a range to the high one.
const ColorScale& colorScale(ColorMap map);

/// The declared range; or from the least that the type holds to white, which is 0 to 1 for floats.
Interval typeRange(const Format& format);

/// How one image's values become colours.
struct ValueLook {
    /// The numbers that are shown as black and white, or at the ends of the map. With a map, or for data, the
    /// default is typeRange(); otherwise the image is shown as colour.
    std::optional<Interval> range;
    /// Shows the chosen channel; of all channels, the luminance of colour and the first of data.
    ColorMap map = ColorMap::Grey;
    /// For an image that is shown as colour.
    ToneMap toneMap = ToneMap::None;
    /// Paints NaN and infinity magenta, at any zoom. No-data is always left as background.
    bool marksNonFinite = false;

    bool showsNumbers(const Format& format) const {
        const bool mayBeLight = format.mayBePicture && traitsOf(format.depth).isFloat;
        return range || map != ColorMap::Grey || (format.isData() && !mayBeLight);
    }
    bool operator==(const ValueLook&) const = default;
};

struct Pane {
    Surface image;
    Placement placement;
    /// The part of the frame that it may cover.
    Rect clip;
    ValueLook values;
    bool operator==(const Pane&) const = default;
};

enum class Channel { All, Red, Green, Blue, Alpha, Luminance };

/// How images are shown. None of it changes their pixels.
struct Look {
    /// Red, green and blue, as the frame holds them.
    std::array<std::uint8_t, 3> background{32, 32, 32};
    /// The side of a square behind transparency.
    int checkerSize = 8;
    /// In stops. It multiplies light, or the numbers that meet a range.
    double exposure = 0;
    Channel channel = Channel::All;
    ColorSpace display;

    bool operator==(const Look&) const = default;
};

/// Draws the panes, in order, into an opaque 8-bit frame. Images are shrunk in linear light from a
/// reduced copy that stays with the surface, so the cost follows the frame's size and not theirs.
Surface renderView(const Engine& engine, Size frame, std::span<const Pane> panes, const Look& look = {});

/// The image at 1 / 2^level of its size, rounded up, in linear light. It stays with the surface while
/// there is room. Of data, it takes the nearest pixels, so that they keep their type and meaning.
Surface reduced(const Engine& engine, const Surface& image, int level);

} // namespace texel
