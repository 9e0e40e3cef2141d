#include "model/browse/thumbnails.h"

#include "io/qt_image.h"

namespace texelview {

using namespace texel;

namespace {

QImage thumbnailOf(const Path& path, QSize room, const std::stop_token& stop) {
    const Engine engine = Engine::cpu();
    const LoadedImage loaded = loadImage(path, {.salvage = true, .stop = stop});
    const Surface image = engine.upload(loaded.file.image);
    PaneValues values = paneValuesFor(loaded.opening, {}, 0);
    findRanges(engine, std::array{RangedPane{image, values}}, {});
    const QSize fitted =
        QSize(image.size().width, image.size().height).scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    return io::toQImage(
        smallPicture(engine, image, {fitted.width(), fitted.height()}, values.look, {.checkerSize = 4}));
}

} // namespace

Thumbnails::Thumbnails(const Browser& browser, QSize size, QObject* parent)
    : QAbstractListModel(parent), size_(size) {
    connect(&browser, &Browser::listed, this, [this, &browser] {
        beginResetModel();
        paths_ = browser.paths();
        wanted_.clear();
        endResetModel();
    });
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &Thumbnails::makeNext);
    connect(&job_, &JobQueue::becameIdle, this, &Thumbnails::makeNext);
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
    soon_.start(0);
    return made ? made->image : QVariant();
}

void Thumbnails::makeNext() {
    if (job_.isBusy() || wanted_.isEmpty())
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
