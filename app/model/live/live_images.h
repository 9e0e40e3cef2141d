#pragma once

#include "core/live/live_server.h"
#include "model/live/live_documents.h"
#include "model/live/ssh_link.h"

namespace texelview {

/// Listens to senders, and does on the UI thread what they ask of the window.
class LiveImages : public QObject, private LiveWindow {
    Q_OBJECT

public:
    LiveImages(Workspace& workspace, Opener& opener)
        : workspace_(workspace), opener_(opener), documents_(workspace, opener) {}

    /// Throws if it cannot, and then goes on as before.
    void listen(const std::optional<TcpAddress>& tcp, const LiveServer::Place& place = {});
    /// Takes images from that host through ssh. Waits for the link, and throws if there is none.
    void linkTo(const QString& host);
    const std::list<SshLink>& links() const { return links_; }
    /// The images stay.
    void stopListening();
    /// Null while it does not listen.
    const LiveServer* server() const { return server_.get(); }
    LiveDocuments& documents() { return documents_; }

    using FrameWriter = std::function<void(const Path& path, bool mayReplace)>;
    /// For screenshots: what keeps the screen up to date, and what gives work that writes it to a file.
    const Activity* screen = nullptr;
    std::function<FrameWriter()> capture;

signals:
    /// The server, a link, or their senders.
    void changed();

private:
    LiveServer::Report reporter();
    void announce(SshLink& link);

    void openFile(const Path& path, const QString& layer) override;
    void closeFile(const Path& path) override;
    void bringForward(const QString& name) override;
    Frame openImage(const QString& name, const std::stop_token& stop) override;
    void saveScreenshot(const Path& path, bool mayReplace, const std::stop_token& stop) override;

    Workspace& workspace_;
    Opener& opener_;
    /// Only for its way back to the UI thread.
    Worker mailbox_;
    LiveDocuments documents_;
    std::set<Path> openedFiles_;
    std::unique_ptr<LiveServer> server_;
    std::list<SshLink> links_;
};

} // namespace texelview
