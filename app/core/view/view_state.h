#pragma once

#include "core/sources/image_look.h"
#include <texel/view.h>

#include "core/pairs/frame_pair.h"
#include "core/view/figure_choices.h"
#include <QLineF>

namespace texelview {

enum class ViewMode { Single, SideBySide, Stacked, Grid, Wipe, Flicker, Difference };
constexpr std::array<std::string_view, 7> viewModeNames{"single", "side",    "stacked",   "grid",
                                                        "wipe",   "flicker", "difference"};

/// What a pane shows of a stack, in any mode: one frame, all as tiles, or its channels added up.
enum class StackView { Frame, Mosaic, Composite };
constexpr std::array<std::string_view, 3> stackViewNames{"frame", "mosaic", "composite"};

constexpr std::array<std::string_view, 6> channelNames{"all", "red", "green", "blue", "alpha", "luminance"};

/// How frames reach the screen. Auto takes the first of the others that works; Interop says so if it does
/// not.
enum class DisplayPath { Auto, Interop, OpenGl, Raster };
constexpr std::array<std::string_view, 4> displayPathNames{"auto", "interop", "opengl", "raster"};

constexpr int largestGrid = 9;
constexpr texel::Interval zoomRange{1.0 / 8192, 256};
constexpr texel::Interval exposureRange{-20, 20};
constexpr texel::Interval gainRange{1, 10000};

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
    /// Images that are alike have one look, and a range that spans them all.
    bool sharesLooks = true;
    StackView stack = StackView::Frame;
    /// The axis that a mosaic's tiles run along; 0 for all frames, or without any for all channels.
    char tilesAlong = 0;
    bool showsScaleBar = true;

    /// In the first pane's pixels: what is measured, the line profile, and a difference jumped to.
    std::optional<texel::Rect> region;
    std::optional<QLineF> line;
    std::optional<texel::Point> marker;
    /// The pixel that is plotted along an axis.
    std::optional<texel::Point> plotted;

    bool showsMaps() const {
        return mode == ViewMode::Difference || (mode == ViewMode::Grid && gridShowsMaps);
    }

    void clearMarks() {
        region.reset();
        line.reset();
        marker.reset();
        plotted.reset();
    }
    bool operator==(const ViewState&) const = default;
};

} // namespace texelview
