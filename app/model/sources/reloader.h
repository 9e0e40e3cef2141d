#pragma once

#include "model/session/workspace.h"

#include <QFileSystemWatcher>
#include <QSet>

namespace texelview {

/// Reads an open file again when it changes on disk. One that is half written, or gone, is kept, and
/// marked as outdated, until it changes once more.
class Reloader : public QObject {
    Q_OBJECT

public:
    explicit Reloader(Workspace& workspace);

private:
    void checkSoon();
    void watch();
    void check();

    Workspace& workspace_;
    QSet<QString> paths_;
    QFileSystemWatcher watcher_;
    QTimer next_;
    LatestJob job_;
};

} // namespace texelview
