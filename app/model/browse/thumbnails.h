#pragma once

#include "model/browse/browser.h"

#include <QAbstractListModel>
#include <QCache>

namespace texelview {

/// The browsed folder as a list. A thumbnail is only made when a view asks for it, the latest asked first.
class Thumbnails : public QAbstractListModel {
    Q_OBJECT

public:
    /// `size` is in device pixels.
    Thumbnails(const Browser& browser, QSize size, QObject* parent);

    int rowCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Thumbnail {
        /// Null for a file that cannot be read.
        QImage image;
        FileStamp stamp;
    };

    void makeNext();

    Paths paths_;
    QSize size_;
    QCache<Path, Thumbnail> made_{1000};
    mutable Paths wanted_;
    mutable Delay soon_{0, [this] { makeNext(); }};
    LatestJob job_;
};

} // namespace texelview
