#pragma once

#include "model/browse/keepers.h"
#include "model/rank/ranking.h"

#include <QListView>

namespace texelview {

/// The browsed folder as a row of thumbnails.
class Filmstrip : public QListView {
    Q_OBJECT

public:
    /// What its thumbnails are marked by. The ranking marks the places that differ, unless those are frames.
    struct Marks {
        const ImageSet& images;
        const Sequence& sequence;
        const Ranking& ranking;
        Keepers& keepers;
    };

    Filmstrip(Browser& browser, const Marks& marks);

signals:
    void menuWanted(const texelview::Path& path, QPoint onScreen);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const Browser& browser_;
    Keepers& keepers_;
};

} // namespace texelview
