#include "model/sources/reloader.h"

#include <QPointer>

namespace texelview {

namespace {

struct Watched {
    QPointer<Document> document;
    Path path;
    io::ReadOptions options;
    FileStamp lastSeen;

    bool isStillShown() const {
        return document && document->path() == path && document->lastSeenOnDisk() == lastSeen &&
               document->image().frame == options.frame && document->image().layer == options.layer;
    }
};

void reloadIfChanged(Workspace& workspace, const Watched& file, const JobContext& context) {
    const FileStamp now = stampOf(file.path);
    if (now == file.lastSeen)
        return;
    std::optional<LoadedImage> image;
    try {
        io::ReadOptions options = file.options;
        options.stop = context.stop;
        image = loadImage(file.path, options);
    } catch (const std::exception&) { // Not whole yet; the rest of the write will bring us back.
    }
    context.deliver([&workspace, file, now, image] {
        if (!file.isStillShown())
            return;
        if (!image)
            return file.document->markOutdated(now);
        const io::ImageFile& old = file.document->image().file;
        if ((!old.damage.isEmpty() || old.nonFinitePixels > 0) && image->file.nonFinitePixels == 0)
            emit workspace.noticeWithdrawn();
        file.document->setImage(*image);
    });
}

} // namespace

Reloader::Reloader(Workspace& workspace) : workspace_(workspace) {
    next_.setSingleShot(true);
    connect(&next_, &QTimer::timeout, this, &Reloader::check);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &Reloader::checkSoon);
    // A file that is replaced by renaming, or deleted and made again, only shows in its folder.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, &Reloader::checkSoon);
    connect(&workspace, &Workspace::changed, this, [this] {
        QSet<QString> paths;
        for (const Document* document : workspace_.images().all())
            if (!document->path().isEmpty())
                paths << document->path().stored() << document->path().folder().stored();
        if (std::exchange(paths_, paths) != paths)
            checkSoon();
    });
}

void Reloader::checkSoon() {
    constexpr int quietMilliseconds = 150;
    if (!next_.isActive() || next_.remainingTime() > quietMilliseconds)
        next_.start(quietMilliseconds);
}

void Reloader::watch() {
    const QStringList list = watcher_.files() + watcher_.directories();
    const QSet watched(list.begin(), list.end());
    for (const QString& path : watched - paths_)
        watcher_.removePath(path);
    for (const QString& path : paths_ - watched)
        watcher_.addPath(path);
}

void Reloader::check() {
    // A long read is not cut short by every change in a busy folder.
    if (job_.isBusy())
        return checkSoon();
    watch();
    std::vector<Watched> files;
    for (Document* document : workspace_.images().all())
        if (const LoadedImage& image = document->image(); !image.path.isEmpty())
            files.push_back({document, image.path, {image.frame, image.layer}, document->lastSeenOnDisk()});
    if (files.empty())
        return;
    job_.start([this, files](const JobContext& context) {
        for (const Watched& file : files)
            reloadIfChanged(workspace_, file, context);
    });
    // Nothing announces a deleted folder's return, or a write from another machine.
    next_.start(1000);
}

} // namespace texelview
