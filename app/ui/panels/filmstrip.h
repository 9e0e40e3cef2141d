#pragma once

#include "model/browse/browser.h"

#include <QListView>

namespace texelview {

/// The browsed folder as a row of thumbnails.
class Filmstrip : public QListView {
    Q_OBJECT

public:
    explicit Filmstrip(Browser& browser);

signals:
    void menuWanted(const texelview::Path& path, QPoint onScreen);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
};

} // namespace texelview
