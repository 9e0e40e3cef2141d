#include "model/live/live_server.h"
#include "base/messages.h"
#include "io/live/live_request.h"
#include "io/support/failure.h"
#include <QCoreApplication>

namespace texelview {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(LiveServer)
};

constexpr int mostSenders = 64;

} // namespace

LiveServer::LiveServer(const std::optional<TcpAddress>& tcp, LiveStore& store, LiveWindow& window,
                       Report report)
    : store_(store), window_(window), report_(std::move(report)), path_(io::wire::socketPath()), tcp_(tcp) {
    if (tcp_) {
        listeners_.push_back(
            io::namingFile(tcp_->text(), [&] { return io::Socket::listenOn(tcp_->host, tcp_->port); }));
        tcp_->port = listeners_.back().port();
    }
    listeners_.push_front(io::namingFile(path_, [&] { return io::Socket::listenAt(path_); }));
    for (const io::Socket& listener : listeners_)
        acceptors_.emplace_back(
            [this, &listener, serve = acceptors_.empty() ? serveOwnClient : serveTevClient] {
                acceptAll(listener, serve);
            });
}

LiveServer::~LiveServer() {
    unlink(path_.c_str());
    for (const io::Socket& listener : listeners_)
        listener.shutDown();
    acceptors_.clear();
    for (Sender& sender : senders_) {
        sender.thread.request_stop();
        sender.socket.shutDown();
    }
    for (Sender& sender : senders_)
        sender.thread = {};
}

QStringList LiveServer::senders() const {
    const std::scoped_lock lock(mutex_);
    QStringList names;
    for (const Sender& sender : senders_)
        if (!sender.isDone)
            names << sender.name;
    return names;
}

void LiveServer::acceptAll(const io::Socket& listener, Serve serve) {
    for (bool isOpen = true; isOpen;) {
        try {
            std::optional<io::Socket> socket = listener.accept();
            isOpen = socket.has_value();
            if (socket)
                admit(std::move(*socket), serve);
        } catch (const std::exception&) {
            report_(Text::tr("A sender was turned away: %1.").arg(messageOf(std::current_exception())));
        }
    }
}

void LiveServer::admit(io::Socket socket, Serve serve) {
    const QString name = readable(socket.peerName());
    const std::scoped_lock lock(mutex_);
    senders_.remove_if([](const Sender& sender) { return sender.isDone || !sender.thread.joinable(); });
    if (senders_.size() >= mostSenders) {
        const QByteArray cause = QString("there are at most %1 senders at once").arg(mostSenders).toUtf8();
        if (const io::wire::Reply header{1, std::uint64_t(cause.size())}; serve == serveOwnClient) {
            socket.write(&header, sizeof header);
            socket.write(cause.data(), cause.size());
        }
        refuse(cause);
    }
    senders_.push_back({std::move(socket), name});
    Sender& sender = senders_.back();
    sender.thread = std::jthread([this, &sender, serve](const std::stop_token& stop) {
        report_({});
        QString problem;
        try {
            serve({sender.socket, store_, window_, stop});
        } catch (const std::exception&) {
            problem = Text::tr("%1 was dropped: %2.").arg(sender.name, messageOf(std::current_exception()));
        }
        sender.socket.shutDown();
        {
            const std::scoped_lock leaving(mutex_);
            sender.isDone = true;
        }
        report_(stop.stop_requested() ? QString() : problem);
    });
}

} // namespace texelview
