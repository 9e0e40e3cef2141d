#pragma once

#include <texel/view.h>

#include "core/pairs/frame_pair.h"
#include "core/view/figure_choices.h"
#include <QLineF>

namespace texelview {

enum class ViewMode { Single, SideBySide, Stacked, Grid, Wipe, Flicker, Difference };
constexpr std::array<std::string_view, 7> viewModeNames{"single", "side",    "stacked",   "grid",
                                                        "wipe",   "flicker", "difference"};
constexpr std::array<std::string_view, 6> channelNames{"all", "red", "green", "blue", "alpha", "luminance"};

/// How frames reach the screen. Auto takes the first of the others that works; Interop says so if it does
/// not.
enum class DisplayPath { Auto, Interop, OpenGl, Raster };
constexpr std::array<std::string_view, 4> displayPathNames{"auto", "interop", "opengl", "raster"};

constexpr int largestGrid = 9;
constexpr texel::Interval zoomRange{1.0 / 8192, 256};
constexpr texel::Interval exposureRange{-20, 20};
constexpr texel::Interval gainRange{1, 10000};

/// Where the display range comes from. With ByFile, only what is no picture gets one.
enum class RangeMode { ByFile, Auto, Manual, Off };
constexpr std::array<std::string_view, 4> rangeModeNames{"file", "auto", "manual", "off"};

/// How values become colours.
struct ValueSettings {
    RangeMode mode = RangeMode::ByFile;
    /// For Manual: A's, and that of B and any others.
    std::array<texel::Interval, 2> ranges{{{0, 1}, {0, 1}}};
    /// All panes have one range: A's, or one that spans them all.
    bool isShared = true;
    texel::ColorMap map = texel::ColorMap::Grey;
    texel::ToneMap toneMap = texel::ToneMap::None;

    bool operator==(const ValueSettings&) const = default;
};

/// How the images are shown. All panes share it.
struct ViewState {
    ViewMode mode = ViewMode::Single;
    /// Device pixels to one of the first pane's pixels; empty to fit.
    std::optional<double> zoom;
    /// The point at the middle of each pane, from 0 to 1 across its image, so that images of different
    /// sizes keep the same subject in view.
    QPointF centre{0.5, 0.5};
    /// Shows the other images at the first one's size on screen instead of at its zoom.
    bool matchSizes = false;
    Matching matching;
    MetricChoices metrics;
    /// The first that was named on the command line.
    const texel::MetricInfo* ranksBy = nullptr;
    /// The grid shows each candidate's map in place of its picture.
    bool gridShowsMaps = false;
    FigureChoices figure;
    /// Device pixels that a fitted image leaves free around it, for a tool's handles.
    int margin = 0;

    double wipe = 0.5;
    bool flickerShowsB = false;
    texel::MapKind map = texel::MapKind::Absolute;
    double gain = 1;

    texel::Channel channel = texel::Channel::All;
    double exposure = 0;
    bool showsPixelValues = true;
    ValueSettings values;

    /// In the first pane's pixels: what is measured, the line profile, and a difference jumped to.
    std::optional<texel::Rect> region;
    std::optional<QLineF> line;
    std::optional<texel::Point> marker;

    bool showsMaps() const {
        return mode == ViewMode::Difference || (mode == ViewMode::Grid && gridShowsMaps);
    }

    void clearMarks() {
        region.reset();
        line.reset();
        marker.reset();
    }
    bool operator==(const ViewState&) const = default;
};

} // namespace texelview
