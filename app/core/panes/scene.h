#pragma once

#include "core/pairs/scores.h"
#include "core/panes/arrangement.h"
#include "core/view/display_image.h"
#include "core/view/display_range.h"

namespace texelview {

/// Between panes, in device pixels.
constexpr int gutter = 6;

/// Of a line under a pane, in the desktop's pixels.
constexpr int footerLine = 17;

/// A channel of a composite, or an overlay.
struct Stratum {
    Sheet sheet;
    QString name;
    PaneValues values;
    texel::Blend blend = texel::Blend::Add;
    double opacity = 1;
    bool drawsLines = false;
    /// Null for a channel.
    std::shared_ptr<const OverlayPixels> overlay;

    bool isArrows() const { return drawsLines && values.look.map == texel::ColorMap::Flow; }
    bool operator==(const Stratum&) const = default;
};

/// Something to show in a pane. Without a picture, the label is all there is.
struct PaneContent {
    DisplayImage picture;
    QString label;
    PaneValues values;
    /// Shown at the first one's size, whatever the view says.
    bool matchesFirst = false;
    /// It is moved back by this many of its pixels, to lie as the first does.
    texel::Point shift;

    /// What stands under a pane of the grid, after its label.
    struct Footer {
        bool isShown = false;
        Scores scores;
        /// In their place.
        QString problem;
        /// Of its file; 0 if it has none.
        std::int64_t bytes = 0;
        double textScale = 1;

        bool operator==(const Footer&) const = default;
    } footer;
    bool isMap = false;
    /// The width of its pixels, their height being 1.
    double aspect = 1;
    /// The width of a pixel in the world, where the file says it.
    io::Axis across;

    /// Where the picture is a mosaic, and the part of that which is at hand in more detail.
    std::shared_ptr<const Mosaic> mosaic;
    DisplayImage closeup;
    /// Drawn onto the picture, in order.
    std::vector<Stratum> strata;

    /// Adds the picture and its strata, so that they get their ranges.
    void listRanged(std::vector<RangedPane>& panes);

    bool operator==(const PaneContent&) const = default;
};

struct ScenePane {
    PaneContent content;
    /// What the image is centred in, and the part of that which it may cover.
    texel::Rect area;
    texel::Rect clip;
    texel::Placement placement;

    double zoom() const { return placement.height / content.picture.size.height; }
    /// The size of one of its pixels in the frame.
    QSizeF pixel() const { return {zoom() * content.aspect, zoom()}; }
    /// Between the frame's pixels and the image's.
    QPointF toImage(QPointF point) const;
    QPointF toFrame(QPointF point) const;
    /// From 0 to 1 across the first image, on which an aligned one lies.
    QPointF toUnit(QPointF point) const;
    /// The image's pixels that are at least partly in view.
    texel::Rect visiblePixels() const;
    std::vector<texel::Pane> enginePanes() const;
    bool operator==(const ScenePane&) const = default;
};

/// Where everything lies in one frame, in device pixels.
struct Scene {
    texel::Size size;
    ViewState view;
    std::vector<ScenePane> panes;
    /// The height that is kept free below each pane's area.
    int footer = 0;

    /// The first pane's.
    double zoom() const;
    /// Null in an empty scene.
    const ScenePane* paneAt(QPointF point) const;
    std::vector<texel::Pane> enginePanes() const;

    /// The view after the image under `anchor` is dragged, or zoomed about it.
    ViewState panned(QPointF anchor, QPointF distance) const;
    ViewState zoomed(QPointF anchor, double newZoom) const;
    bool operator==(const Scene&) const = default;
};

/// Wipe and flicker take two subjects; the other modes give each its own pane.
Scene layOut(texel::Size size, const ViewState& view, std::vector<PaneContent> contents);

/// The frame in which every subject is whole at 100%.
texel::Size naturalSize(const ViewState& view, const std::vector<PaneContent>& contents);

} // namespace texelview
