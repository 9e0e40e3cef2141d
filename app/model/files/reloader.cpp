#include "model/files/reloader.h"

namespace texelview {

namespace {

struct Watched {
    QPointer<Document> document;
    std::shared_ptr<Source> source;
    io::Part part;
    Revision lastSeen;

    bool isStillShown() const {
        return document && document->image().source == source && document->lastSeenOnDisk() == lastSeen &&
               document->image().part == part;
    }
};

void reloadIfChanged(Notifier& notifier, const Watched& file, const JobContext& context) {
    const Revision now = file.source->revision();
    if (now == file.lastSeen)
        return;
    std::optional<Frame> image;
    try {
        image = readFrame(file.source, file.part.reading(context.stop));
    } catch (const std::exception&) { // Not whole yet; the rest of the write will bring us back.
    }
    context.deliver([&notifier, file, now, image] {
        if (!file.isStillShown())
            return;
        if (!image)
            return file.document->markOutdated(now);
        const Frame& old = file.document->image();
        if ((!old.damage.isEmpty() || old.nonFinitePixels > 0) && image->nonFinitePixels == 0)
            notifier.withdraw();
        file.document->setImage(*image);
    });
}

} // namespace

Reloader::Reloader(ImageSet& images, Notifier& notifier) : images_(images), notifier_(notifier) {
    next_.setSingleShot(true);
    connect(&next_, &QTimer::timeout, this, &Reloader::check);
    connect(&job_, &Activity::ended, this, [this] {
        if (isDue_)
            checkSoon();
    });
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &Reloader::checkSoon);
    // A file that is replaced by renaming, or deleted and made again, only shows in its folder.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, &Reloader::checkSoon);
    connectAll(this, &Reloader::follow, images, &ImageSet::listChanged, &ImageSet::imageChanged);
    follow();
}

void Reloader::follow() {

    QSet<QString> paths;
    for (const Document* document : images_.all())
        if (!document->path().isEmpty())
            paths << document->path().stored() << document->path().folder().stored();
    // Also for what changed while nobody listened.
    if (paths != paths_ || !next_.isActive())
        checkSoon();
    paths_ = paths;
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
    isDue_ = job_.isRunning();
    if (isDue_)
        return;

    watch();
    std::vector<Watched> files;
    for (Document* document : images_.all())
        if (!document->image().source->isLive())
            files.push_back(
                {document, document->image().source, document->image().part, document->lastSeenOnDisk()});
    if (files.empty())
        return;
    job_.start([this, files](const JobContext& context) {
        for (const Watched& file : files)
            reloadIfChanged(notifier_, file, context);
    });
    // Nothing announces a deleted folder's return, or a write from another machine.
    next_.start(1000);
}

} // namespace texelview
