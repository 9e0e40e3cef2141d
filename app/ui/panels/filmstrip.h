#pragma once

#include "model/rank/ranking.h"

#include <QListView>

namespace texelview {

/// The browsed folder as a row of thumbnails.
class Filmstrip : public QListView {
    Q_OBJECT

public:
    /// The ranking marks the places that differ, unless its places are frames.
    Filmstrip(Browser& browser, const Sequence& sequence, const Ranking& ranking);

signals:
    void menuWanted(const texelview::Path& path, QPoint onScreen);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
};

} // namespace texelview
