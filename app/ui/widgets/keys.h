#pragma once

#include <QWidget>

namespace texelview {

/// One step on the screen, with y growing downwards; null for any key but an arrow.
inline QPoint arrowDirection(int key) {
    return {(key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up)};
}

/// Hands the keys back to the image area, where the arrows browse and Ctrl+Z undoes a step.
inline void focusImage(const QWidget* from) {
    if (auto* view = from->window()->findChild<QWidget*>("imageView"))
        view->setFocus();
}

} // namespace texelview
