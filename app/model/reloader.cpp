#include "model/reloader.h"

#include <QFileInfo>
#include <QPointer>

namespace texelview {

Reloader::Reloader(Workspace& workspace) : workspace_(workspace) {
    quiet_.setSingleShot(true);
    const auto soon = [this] {
        if (!quiet_.isActive())
            quiet_.start(150);
    };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, soon);
    // A file that is replaced by renaming, or deleted and made again, only shows in its folder.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, soon);
    connect(&quiet_, &QTimer::timeout, this, &Reloader::check);
    connect(&workspace, &Workspace::changed, this, [this, soon] {
        QStringList paths;
        for (const Document* document : workspace_.images().all())
            if (!document->path().isEmpty())
                paths << document->path() << QFileInfo(document->path()).path();
        if (std::exchange(paths_, paths) != paths) {
            watch();
            soon();
        }
    });
}

void Reloader::watch() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
        watcher_.removePaths(watched);
    for (const QString& path : QSet(paths_.begin(), paths_.end()))
        if (QFileInfo::exists(path))
            watcher_.addPath(path);
}

void Reloader::check() {
    // A long read is not cut short by every change in a busy folder.
    if (job_.isBusy())
        return quiet_.start(150);
    watch();
    std::vector<std::pair<QPointer<Document>, LoadedImage>> stale;
    for (Document* document : workspace_.images().all())
        if (!document->path().isEmpty() && stampOf(document->path()) != document->image().stamp)
            stale.emplace_back(document, document->image());
    if (stale.empty())
        return;
    job_.start([stale](const LatestJob::Context& context) {
        for (const auto& entry : stale) {
            const LoadedImage& old = entry.second;
            try {
                context.deliver([document = entry.first, stamp = old.stamp,
                                 image = loadImage(old.path, {old.frame, old.layer, false, context.stop})] {
                    if (document && document->image().stamp == stamp &&
                        document->image().frame == image.frame)
                        document->setImage(image);
                });
            } catch (const std::exception&) { // Not whole yet; the rest of the write will bring us back.
            }
        }
    });
}

} // namespace texelview
