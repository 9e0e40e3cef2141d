#pragma once

#include <QPoint>

namespace texelview {

/// One step on the screen, with y growing downwards; null for any key but an arrow.
inline QPoint arrowDirection(int key) {
    return {(key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up)};
}

} // namespace texelview
