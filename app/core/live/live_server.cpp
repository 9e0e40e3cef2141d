#include "core/live/live_server.h"
#include "base/messages.h"
#include "io/support/failure.h"

namespace texelview {
namespace {

constexpr int mostSenders = 64;

/// While its failure is being handled.
QString droppedText(const QString& sender) {
    return Text::tr("%1 was dropped: %2.").arg(sender, messageOf(std::current_exception()));
}

} // namespace

LiveServer::LiveServer(Place place, const std::optional<TcpAddress>& tcp, LiveStore& store,
                       LiveWindow& window, Report report)
    : store_(store), window_(window), report_(std::move(report)), place_(std::move(place)) {
    setTcp(tcp);
    ownDoor_.emplace(*this, io::namingFile(path(), [&] { return io::Socket::listenAt(path()); }),
                     serveOwnClient);
}

LiveServer::~LiveServer() {
    if (!io::Socket::isAbstract(path()))
        unlink(path().c_str());
}

void LiveServer::setTcp(std::optional<TcpAddress> tcp) {
    if (tcp) {
        io::Socket listener =
            io::namingFile(tcp->text(), [&] { return io::Socket::listenOn(tcp->host, tcp->port); });
        tcp->port = listener.port();
        tevDoor_.emplace(*this, std::move(listener), serveTevClient);
    } else {
        tevDoor_.reset();
    }
    tcp_ = tcp;
}

QStringList LiveServer::senders() const {
    return ownDoor_->senders() + (tevDoor_ ? tevDoor_->senders() : QStringList());
}

LiveServer::Door::Door(LiveServer& server, io::Socket listener, Serve protocol)
    : server_(server), listener_(std::move(listener)), serve_(protocol) {}

LiveServer::Door::~Door() {
    listener_.shutDown();
    acceptor_.join();
    for (Sender& sender : senders_) {
        sender.thread.request_stop();
        sender.socket.shutDown();
    }
}

QStringList LiveServer::Door::senders() const {
    const std::scoped_lock lock(mutex_);
    QStringList names;
    for (const Sender& sender : senders_)
        if (!sender.isDone)
            names << sender.name;
    return names;
}

void LiveServer::Door::acceptAll() {
    for (bool isOpen = true; isOpen;) {
        try {
            std::optional<io::Socket> socket = listener_.accept();
            isOpen = socket.has_value();
            if (socket)
                admit(std::move(*socket));
        } catch (const std::exception&) {
            server_.report_(
                Text::tr("A sender was turned away: %1.").arg(messageOf(std::current_exception())));
        }
    }
}

void LiveServer::Door::admit(io::Socket socket) {
    const QString& host = server_.place_.host;
    const QString name = readable(host.isEmpty() ? socket.peerName() : host);
    // A sender counts for as long as its thread holds this.
    const std::shared_ptr<void> place(nullptr, [this](void*) { --server_.senderCount_; });
    if (++server_.senderCount_ > mostSenders) {
        const QString cause = QString("there are at most %1 senders at once").arg(mostSenders);
        if (serve_ == serveOwnClient)
            reply(socket, cause.toUtf8(), io::wire::Outcome::Failed);
        refuse(cause);
    }
    const std::scoped_lock lock(mutex_);
    senders_.remove_if([](const Sender& sender) { return sender.isDone || !sender.thread.joinable(); });
    senders_.push_back({std::move(socket), name});
    senders_.back().thread = std::jthread(
        [this, place, &sender = senders_.back()](const std::stop_token& stop) { serve(sender, stop); });
}

void LiveServer::Door::serve(Sender& sender, const std::stop_token& stop) {
    server_.report_({});
    QString problem;
    try {
        serve_({sender.socket, server_.store_, server_.window_, stop,
                [&](const QString& cause) {
                    server_.report_(
                        Text::tr("A message from %1 was passed over: %2.").arg(sender.name, cause));
                },
                server_.place_.host});
    } catch (const io::HungUp&) {
        // Whoever holds a link says when it is lost.
        if (server_.place_.host.isEmpty())
            problem = droppedText(sender.name);
    } catch (const std::exception&) {
        problem = droppedText(sender.name);
    }
    sender.socket.shutDown();
    {
        const std::scoped_lock lock(mutex_);
        sender.isDone = true;
    }
    server_.report_(stop.stop_requested() ? QString() : problem);
}

} // namespace texelview
