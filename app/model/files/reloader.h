#pragma once

#include "model/document/image_set.h"
#include "model/host/notifier.h"

#include <QFileSystemWatcher>
#include <QSet>

namespace texelview {

/// Reads an open image again when its source changes. A file that is half written, or gone, is kept, and
/// marked as outdated, until it changes once more.
class Reloader : public QObject {
    Q_OBJECT

public:
    Reloader(ImageSet& images, Notifier& notifier);

private:
    void follow();

    void checkSoon();
    void watch();
    void check();

    ImageSet& images_;
    Notifier& notifier_;
    QSet<QString> paths_;
    QFileSystemWatcher watcher_;
    QTimer next_;
    bool isDue_ = false;
    LatestJob job_;
};

} // namespace texelview
