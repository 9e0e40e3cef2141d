#pragma once

#include "model/workspace.h"

#include <QLockFile>

namespace texelview {

/// Keeps unsaved steps on disk as a saved comparison, so that a crash or a hasty close does not lose them.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Workspace& workspace, const QString& folder);
    ~Recovery() override;

    /// What the last window that is no longer running left behind; empty if there is none.
    const std::optional<SavedComparison>& leftOver() const { return leftOver_; }
    /// The user has seen the offer, so the next start will not repeat it, unless this run crashes too.
    void markOffered() { wasOffered_ = true; }
    /// The steps as they are now are safe in a file of the user's own.
    void markSaved();

signals:
    /// Images with unsaved steps have just been closed or replaced; leftOver() holds them.
    void stepsClosed();

private:
    void look();
    void write();

    Workspace& workspace_;
    QString path_;
    QLockFile lock_;
    QString leftOverPath_;
    bool wasOffered_ = false;
    std::optional<SavedComparison> leftOver_;
    std::optional<SavedComparison> unsaved_;
    std::vector<io::Recipe> saved_;
    QTimer delay_;
    LatestJob writer_;
};

} // namespace texelview
