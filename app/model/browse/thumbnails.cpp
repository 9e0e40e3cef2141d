#include "model/browse/thumbnails.h"

#include "core/view/thumbnail.h"

namespace texelview {

Thumbnails::Thumbnails(const Browser& browser, QSize size, QObject* parent)
    : QAbstractListModel(parent), size_(size) {
    connect(&browser, &Browser::listed, this, [this, &browser] {
        beginResetModel();
        paths_ = browser.paths();
        wanted_.clear();
        endResetModel();
    });
    connect(&job_, &Activity::ended, this, &Thumbnails::makeNext);
}

int Thumbnails::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(paths_.size());
}

QVariant Thumbnails::data(const QModelIndex& index, int role) const {
    const Path& path = paths_.at(index.row());
    if (role == Qt::DisplayRole || role == Qt::AccessibleTextRole)
        return path.name().shown();
    if (role != Qt::DecorationRole)
        return {};
    const Thumbnail* made = made_.object(path);
    if (made && made->stamp == stampOf(path))
        return made->image;
    // What has scrolled far out of view falls off the end.
    constexpr int mostWanted = 48;
    wanted_.removeAll(path);
    wanted_.prepend(path);
    wanted_ = wanted_.mid(0, mostWanted);
    soon_.start();
    return made ? made->image : QVariant();
}

void Thumbnails::makeNext() {
    if (job_.isRunning() || wanted_.isEmpty())
        return;
    job_.start([this, path = wanted_.takeFirst(), size = size_](const JobContext& context) {
        Thumbnail thumbnail{{}, stampOf(path)};
        try {
            thumbnail.image = thumbnailOf(path, size, context.stop);
        } catch (const std::exception&) { // It stays blank, and says why if it is opened.
        }
        context.deliver([this, path, thumbnail] {
            made_.insert(path, new Thumbnail(thumbnail));
            wanted_.removeAll(path);
            if (const auto row = int(paths_.indexOf(path)); row >= 0)
                emit dataChanged(index(row), index(row));
        });
    });
}

} // namespace texelview
