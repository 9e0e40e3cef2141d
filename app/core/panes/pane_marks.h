#pragma once

#include "core/panes/scene.h"
#include <QPainter>

namespace texelview {

// What is painted over one pane, in the window and in figures. `unit` sizes text and lines, and those that
// give a box have painted within it.

/// The seams of a mosaic, and its tiles' numbers.
void paintTiles(QPainter& painter, const ScenePane& pane, double unit);
void paintArrows(QPainter& painter, const ScenePane& pane, double unit);
QRectF paintScaleBar(QPainter& painter, const ScenePane& pane, double unit);
/// What the colours of channels, overlays and flow stand for.
QRectF paintKey(QPainter& painter, const ScenePane& pane, double unit);

/// The part of the frame in which its image is seen.
inline QRectF shownBoxOf(const ScenePane& pane) {
    const auto [x, y, width, height] = pane.placement;
    return QRectF(x, y, width, height) & QRectF(pane.clip.x, pane.clip.y, pane.clip.width, pane.clip.height);
}

inline void setPixelSize(QPainter& painter, double size) {
    QFont font = painter.font();
    font.setPixelSize(std::max(qRound(size), 1));
    painter.setFont(font);
}

} // namespace texelview
