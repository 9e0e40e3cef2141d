#pragma once

#include "core/live/live_store.h"
#include "io/live/live_request.h"
#include "io/live/socket.h"

namespace texelview {

/// What senders may ask of the window. They call on their own threads, and `stop` ends any wait.
class LiveWindow {
public:
    virtual ~LiveWindow() = default;

    virtual void openFile(const Path& path, const QString& layer) = 0;
    /// Only one that openFile() has opened.
    virtual void closeFile(const Path& path) = 0;
    virtual void bringForward(const QString& name) = 0;
    /// By its name in the window. Throws if there is none.
    virtual Frame openImage(const QString& name, const std::stop_token& stop) = 0;
    virtual void saveScreenshot(const Path& path, bool mayReplace, const std::stop_token& stop) = 0;
};

/// One connection. Each of the two serves it until the sender hangs up, and throws to drop it.
struct LiveSession {
    const io::Socket& socket;
    LiveStore& store;
    LiveWindow& window;
    std::stop_token stop;
    /// Tells the user of a message that was passed over.
    std::function<void(const QString& cause)> warn;
    /// The machine that ssh has brought it from; empty for this one. Such a sender reaches only the images
    /// that came from there, and no file.
    QString host;

    io::ReadBytes reader() const { return std::bind_front(&io::Socket::read, &socket); }
};

void serveOwnClient(const LiveSession& session);
/// To one of those clients.
void reply(const io::Socket& socket, const QByteArray& contents, client::wire::Outcome outcome);
/// It never writes to the socket, nor to a file.
void serveTevClient(const LiveSession& session);

/// A name from a sender, as one line of text.
inline QString liveName(const QByteArray& bytes) {
    return readable(QString::fromUtf8(bytes));
}

} // namespace texelview
