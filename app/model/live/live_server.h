#pragma once

#include "model/live/sessions.h"
#include <list>
#include <thread>

namespace texelview {

struct TcpAddress {
    QString host = "127.0.0.1";
    int port = 0;

    QString text() const { return QString(host.contains(':') ? "[%1]:%2" : "%1:%2").arg(host).arg(port); }
};

/// Listens for as long as it lives, and gives each sender a thread.
class LiveServer {
public:
    /// Called on any thread when a sender comes or goes; with a sentence if it was dropped.
    using Report = std::function<void(const QString& problem)>;

    /// Throws an Error that names the place where it cannot listen.
    LiveServer(const std::optional<TcpAddress>& tcp, LiveStore& store, LiveWindow& window, Report report);
    ~LiveServer();

    const Path& path() const { return path_; }
    const std::optional<TcpAddress>& tcp() const { return tcp_; }
    QStringList senders() const;

private:
    using Serve = void (*)(const LiveSession&);

    struct Sender {
        io::Socket socket;
        QString name;
        bool isDone = false;
        std::jthread thread;
    };

    void acceptAll(const io::Socket& listener, Serve serve);
    void admit(io::Socket socket, Serve serve);

    LiveStore& store_;
    LiveWindow& window_;
    const Report report_;
    const Path path_;
    std::optional<TcpAddress> tcp_;
    std::list<io::Socket> listeners_;
    mutable std::mutex mutex_;
    std::list<Sender> senders_;
    std::vector<std::jthread> acceptors_;
};

} // namespace texelview
