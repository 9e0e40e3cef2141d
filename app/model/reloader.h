#pragma once

#include "model/workspace.h"

#include <QFileSystemWatcher>

namespace texelview {

/// Reads an open file again when it changes on disk. One that is half written, or gone, is left as it
/// was until it changes once more.
class Reloader : public QObject {
    Q_OBJECT

public:
    explicit Reloader(Workspace& workspace);

private:
    void watch();
    void check();

    Workspace& workspace_;
    QStringList paths_;
    QFileSystemWatcher watcher_;
    QTimer quiet_;
    LatestJob job_;
};

} // namespace texelview
