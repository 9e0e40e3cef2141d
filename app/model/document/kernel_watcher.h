#pragma once

#include "base/job_queue.h"
#include "model/document/image_set.h"
#include "model/host/notifier.h"
#include <QElapsedTimer>

#include <QFileSystemWatcher>
#include <QSet>

namespace texelview {

/// Gives the open images' steps their kernels' new text whenever one is saved, or has been agreed to.
class KernelWatcher : public QObject {
    Q_OBJECT

public:
    KernelWatcher(ImageSet& images, Notifier& notifier);

    /// Lets the notice of a kernel that waits for consent give it.
    void offerConsent(const std::exception_ptr& failure);

private:
    struct Reading {
        io::KernelFile file;
        QString failure;
    };

    QSet<Path> filesInUse() const;
    void check();
    void take(const std::vector<Reading>& readings);
    void watch(const Paths& files);

    ImageSet& images_;
    Notifier& notifier_;
    QFileSystemWatcher watcher_;
    /// Since when each has been unreadable; a save makes it so for a moment. Invalid once the user has been
    /// told.
    QHash<Path, QElapsedTimer> unreadable_;
    /// A save is several writes.
    Delay soon_{10, [this] { check(); }};
    /// Nothing announces a write from another machine.
    Delay later_{500, [this] { check(); }};
    LatestJob job_;
};

} // namespace texelview
