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
/// needs no range. Flow is Middlebury's wheel for the first two channels: the hue is a vector's direction,
/// and the larger end of the range its full length.
enum class ColorMap { Grey, Viridis, Magma, Turbo, Diverging, Labels, Flow };

/// How the range is spread over the colours. The last two give faint values more of them.
enum class Stretch { Linear, Log, Asinh };

/// From a place in the range to one among the colours, both from 0 to 1.
double stretched(Stretch stretch, double place);

using Rgb = std::array<std::uint8_t, 3>;

/// Indexed by the enums.
constexpr std::array<std::string_view, 7> colorMapNames{"grey",      "viridis", "magma", "turbo",
                                                        "diverging", "labels",  "flow"};
constexpr std::array<std::string_view, 3> stretchNames{"linear", "log", "asinh"};
constexpr std::array<std::string_view, 3> toneMapNames{"none", "reinhard", "aces"};

/// Opaque sRGB, from the low end of a range to the high one.
const ColorScale& colorScale(ColorMap map);

/// In the map of labels.
Rgb colorOfLabel(std::int64_t label);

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
    Stretch stretch = Stretch::Linear;
    /// In place of the map: from black to this colour.
    std::optional<Rgb> tint;

    bool showsNumbers(const Format& format) const {
        const bool mayBeLight = format.mayBePicture && traitsOf(format.depth).isFloat;
        return range || tint || map != ColorMap::Grey || stretch != Stretch::Linear ||
               (format.isData() && !mayBeLight);
    }
    bool operator==(const ValueLook&) const = default;
};

/// How a pane meets those before it. The last three lie over them: everywhere, where a value is not 0, and as
/// far as a value reaches from 0 to 1. All but the first mix encoded values, and leave out missing ones.
enum class Blend { Replace, Add, Over, WhereNonZero, ByAmount };

struct Pane {
    Surface image;
    Placement placement;
    /// The part of the frame that it may cover.
    Rect clip;
    ValueLook values;
    Blend blend = Blend::Replace;
    double opacity = 1;
    /// Above 0, only so many of the frame's pixels along the edge of each area are drawn.
    int outline = 0;
    bool operator==(const Pane&) const = default;
};

enum class Channel { All, Red, Green, Blue, Alpha, Luminance };

/// How images are shown. None of it changes their pixels.
struct Look {
    /// Red, green and blue, as the frame holds them.
    Rgb background{32, 32, 32};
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

/// Of the vectors that the first two channels are. It too stays with the surface.
Surface vectorLengths(const Engine& engine, const Surface& image);

} // namespace texel
