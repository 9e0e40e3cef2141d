#pragma once

#include "core/live/live_store.h"
#include "model/files/opener.h"
#include "model/view/workspace.h"

#include <set>

namespace texelview {

/// Brings what senders send into the workspace. The next update is taken once the last has been computed and
/// measured, so a fast sender skips frames and never queues them.
class LiveDocuments : public Activity {
    Q_OBJECT

public:
    LiveDocuments(Workspace& workspace, Opener& opener);

    LiveStore& store() { return store_; }
    /// Senders carry on, and the window stays as it is.
    void setPaused(bool isPaused);
    bool isPaused() const { return isPaused_; }
    /// Takes what has been sent so far, and calls `use` once `screen` shows it. Later updates wait until
    /// then.
    void whenShown(const Activity& screen, const std::function<void()>& use);
    /// From now on only that takes updates.
    void hold() { ++holds_; }

    void add(const Frame& image, bool comesForward);
    /// Also if it has yet to arrive.
    void bringForward(const QString& name);
    /// Opens a copy of it as it is now, which no sender can change.
    void keep(const Document& document);
    /// The past update that it shows becomes A, and it goes on as B with the latest.
    void compareWithNow(Document& past);

    /// For an image that arrives in an empty window.
    io::Recipe firstRecipe;

signals:
    void pausedChanged();
    /// An update that needs no steps, and so can be drawn now.
    void arrived();

private:
    void followEngine();
    void catchUpSoon();
    void catchUp();
    /// All at once, so that no new A is measured against an old B.
    void reload(const std::vector<Document*>& documents);
    void take(Document& document, const Frame& image);
    void closeWhatIsGone(const std::vector<std::shared_ptr<LiveSource>>& sources);
    void forgetWhatWasClosed();

    Workspace& workspace_;
    Opener& opener_;
    /// Only for its way back to the UI thread.
    Worker mailbox_;
    /// The store has changed, and no look at it has begun since.
    std::atomic<bool> hasNews_ = false;
    LiveStore store_;
    /// Those of the store that have been given a document.
    std::set<std::shared_ptr<LiveSource>> shown_;
    QString wantedInFront_;
    bool isPaused_ = false;
    int holds_ = 0;
    JobQueue loading_;
    /// What an update waits for. Files on their way are among that, as they are the reference.
    Activity earlier_;
    Activity catchingUp_;
    Activity showing_;
};

} // namespace texelview
