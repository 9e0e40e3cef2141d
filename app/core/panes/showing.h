#pragma once

#include "core/panes/scene.h"

namespace texelview {

/// An image that lies over others.
struct Overlay {
    Subject subject;
    QString name;
    OverlayStyle style;
    ValueSettings look;
};

/// An image with all that says how it is shown. The window and figures both draw from this.
struct Showing {
    Subject image;
    ValueSettings look;
    std::vector<Overlay> overlays;
    /// For a mosaic of errors.
    std::optional<PaneWish::Errors> errors;
    /// A plain photograph then stays whole, and is not taken apart into its colours.
    bool isBesideStack = false;

    /// An image that has no such tiles or channels shows its frame.
    PaneWish wishIn(const ViewState& view) const;
    /// Gives a pane, which has that frame's picture, its look and all that was arranged for the wish.
    void dress(PaneContent& content, const Arrangement& arrangement) const;
};

/// As io::whatIsLeftUnread(), for a view that may show more than one frame.
QStringList whatIsLeftUnshown(const Subject& image, const ViewState& view);

/// As its steps leave them; its own, where those cannot run.
io::Axes axesOfResult(const Subject& image);

} // namespace texelview
