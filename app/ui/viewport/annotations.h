#pragma once

#include "model/view/frame_renderer.h"

#include <QRect>

class QPainter;

namespace texelview {

struct AnnotationOptions {
    /// Device pixels to one of the desktop's; it sizes text and lines.
    double scale = 1;
    /// Labels, dividers, the legend and the marks of the tools.
    bool annotations = true;
    /// From 0 to 1 across the image.
    std::optional<QPointF> cursor;
};

/// Everything that lies over the images. The painter works in the frame's pixels. Any thread will do.
/// Gives the box around the images and their labels.
QRect paintAnnotations(QPainter& painter, const RenderedFrame& frame, const AnnotationOptions& options);

} // namespace texelview
