#pragma once

#include "texel/engine.h"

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

struct Pane {
    Surface image;
    Placement placement;
    /// The part of the frame that it may cover.
    Rect clip;
    bool operator==(const Pane&) const = default;
};

enum class Channel { All, Red, Green, Blue, Alpha, Luminance };

/// How images are shown. None of it changes their pixels.
struct Look {
    /// Red, green and blue, as the frame holds them.
    std::array<std::uint8_t, 3> background{32, 32, 32};
    /// The side of a square behind transparency.
    int checkerSize = 8;
    /// In stops.
    double exposure = 0;
    Channel channel = Channel::All;
    ColorSpace display;

    bool operator==(const Look&) const = default;
};

/// Draws the panes, in order, into an opaque 8-bit frame. Images are shrunk in linear light from a
/// reduced copy that stays with the surface, so the cost follows the frame's size and not theirs.
Surface renderView(const Engine& engine, Size frame, std::span<const Pane> panes, const Look& look = {});

/// The image at 1 / 2^level of its size, rounded up, in linear light. It stays with the surface while
/// there is room.
Surface reduced(const Engine& engine, const Surface& image, int level);

} // namespace texel
