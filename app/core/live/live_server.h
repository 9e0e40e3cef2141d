#pragma once

#include "core/live/sessions.h"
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

    struct Place {
        /// As Socket::listenAt takes it.
        Path path = io::wire::socketPath();
        /// As in LiveSession.
        QString host;
    };

    /// Throws an Error that names the place where it cannot listen.
    LiveServer(Place place, const std::optional<TcpAddress>& tcp, LiveStore& store, LiveWindow& window,
               Report report);
    ~LiveServer();

    /// Clients of tev that were connected are dropped.
    void setTcp(std::optional<TcpAddress> tcp);

    const Path& path() const { return place_.path; }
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

    /// A listening socket, and the senders that came through it.
    class Door {
    public:
        Door(LiveServer& server, io::Socket listener, Serve protocol);
        ~Door();

        QStringList senders() const;

    private:
        void acceptAll();
        void admit(io::Socket socket);
        void serve(Sender& sender, const std::stop_token& stop);

        LiveServer& server_;
        const io::Socket listener_;
        const Serve serve_;
        mutable std::mutex mutex_;
        std::list<Sender> senders_;
        std::jthread acceptor_{[this] { acceptAll(); }};
    };

    LiveStore& store_;
    LiveWindow& window_;
    const Report report_;
    const Place place_;
    std::optional<TcpAddress> tcp_;
    std::atomic<int> senderCount_ = 0;
    std::optional<Door> tevDoor_;
    std::optional<Door> ownDoor_;
};

} // namespace texelview
