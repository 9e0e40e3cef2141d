#pragma once

#include "model/live/live_server.h"
#include "model/session/workspace.h"
#include "model/sources/opener.h"

#include <QTimer>
#include <future>
#include <set>

namespace texelview {

/// Brings what senders send into the workspace. The next update is taken once the last has been computed and
/// measured, so a fast sender skips frames and never queues them.
class LiveImages : public QObject, private LiveWindow {
    Q_OBJECT

public:
    LiveImages(Workspace& workspace, Opener& opener);
    ~LiveImages() override;

    /// Throws if it cannot, and then goes on as before.
    void listen(const std::optional<TcpAddress>& tcp);
    /// The images stay.
    void stopListening();
    /// Null while it does not listen.
    const LiveServer* server() const { return server_.get(); }

    /// Senders carry on, and the window stays as it is.
    void setPaused(bool isPaused);
    bool isPaused() const { return isPaused_; }
    /// An update has still to reach its documents.
    bool isBusy() const;
    /// Opens a copy of it as it is now, which no sender can change.
    void keep(const Document& document);

    using FrameWriter = std::function<void(const Path& path, bool mayReplace)>;

    /// For an image that arrives in an empty window.
    io::Recipe firstRecipe;
    /// Empty while the frame on screen is not final. Otherwise it gives work that writes the frame to a file.
    std::function<FrameWriter()> capture;

signals:
    /// The server, its senders, the pause, or whether it is busy.
    void changed();
    /// An update that needs no steps, and so can be drawn now.
    void arrived();

private:
    void openFile(const Path& path, const QString& layer) override;
    void closeFile(const Path& path) override;
    void bringForward(const QString& name) override;
    LoadedImage openImage(const QString& name, const std::stop_token& stop) override;
    void saveScreenshot(const Path& path, bool mayReplace, const std::stop_token& stop) override;

    struct Screenshot {
        Path path;
        std::shared_ptr<std::promise<FrameWriter>> result;
        /// The updates from before it was asked for have been taken, and later ones wait.
        bool hasCaughtUp = false;
    };

    void followEngine();
    void catchUp();
    void closeWhatIsGone(const std::vector<std::shared_ptr<LiveSource>>& sources);
    void forgetWhatWasClosed();
    void add(const LoadedImage& image, bool comesForward);
    void takeScreenshots();

    Workspace& workspace_;
    Opener& opener_;
    /// Only for its way back to the UI thread.
    Worker mailbox_;
    /// The store has changed, and no look at it has begun since.
    std::atomic<bool> hasNews_ = false;
    LiveStore store_;
    /// Those of the store that have been given a document.
    std::set<std::shared_ptr<LiveSource>> shown_;
    std::set<Path> openedFiles_;
    QString wantedInFront_;
    bool isPaused_ = false;
    std::vector<Screenshot> screenshots_;
    QTimer screenshotTimer_;
    QTimer retry_;
    JobQueue loading_;
    std::unique_ptr<LiveServer> server_;
};

} // namespace texelview
