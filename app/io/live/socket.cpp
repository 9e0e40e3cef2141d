#include "io/live/socket.h"
#include "base/messages.h"
#include <QFile>
#include <array>
#include <chrono>
#include <memory>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

namespace texelview::io {
namespace {

/// Returns what the call did, which is tried again after a signal.
template <typename Call>
auto checked(Call call) {
    for (;;) {
        if (const auto result = call(); result >= 0)
            return result;
        if (errno == EPIPE || errno == ECONNRESET)
            throw HungUp();
        if (errno != EINTR)
            refuse(qt_error_string(errno));
    }
}

template <typename Address>
sockaddr* generic(Address& address) {
    return reinterpret_cast<sockaddr*>(&address);
}

ucred credentialsOfPeer(int descriptor) {
    ucred peer{};
    socklen_t length = sizeof peer;
    checked([&] { return getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &length); });
    return peer;
}

sockaddr_storage ownAddress(int descriptor) {
    sockaddr_storage address{};
    socklen_t length = sizeof address;
    checked([&] { return getsockname(descriptor, generic(address), &length); });
    return address;
}

} // namespace

Socket::Socket(int descriptor) : descriptor_(descriptor) {
    if (descriptor < 0)
        refuse(qt_error_string(errno));
}

Socket::~Socket() {
    if (descriptor_ >= 0)
        close(descriptor_);
}

Socket Socket::listenAt(const Path& path) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    if (path.bytes().size() >= sizeof address.sun_path)
        refuse("the path is too long for a socket");
    path.bytes().copy(address.sun_path, sizeof address.sun_path);
    if (isAbstract(path)) {
        address.sun_path[0] = '\0';
        Socket listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const auto length = socklen_t(offsetof(sockaddr_un, sun_path) + path.bytes().size());
        checked([&] { return bind(listener.descriptor_, generic(address), length); });
        checked([&] { return listen(listener.descriptor_, SOMAXCONN); });
        return listener;
    }
    mkdir(path.absolute().folder().c_str(), 0700);
    if (struct stat old{}; lstat(path.c_str(), &old) == 0) {
        if (!S_ISSOCK(old.st_mode))
            refuse("something that is no socket has that name");
        const Socket probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        if (connect(probe.descriptor_, generic(address), sizeof address) == 0 || errno == EAGAIN)
            refuse("another window listens there; TEXELVIEW_SOCKET chooses another place");
        checked([&] { return unlink(path.c_str()); });
    }
    Socket listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    checked([&] { return bind(listener.descriptor_, generic(address), sizeof address); });
    // Nobody can connect before it listens.
    checked([&] { return chmod(path.c_str(), 0600); });
    checked([&] { return listen(listener.descriptor_, SOMAXCONN); });
    return listener;
}

Socket Socket::listenOn(const QString& address, int port) {
    addrinfo wanted{};
    wanted.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (getaddrinfo(qPrintable(address), std::to_string(port).c_str(), &wanted, &found) != 0)
        refuse("the address must be a number, such as 127.0.0.1");
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
    Socket listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(listener.descriptor_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    checked([&] { return bind(listener.descriptor_, found->ai_addr, found->ai_addrlen); });
    checked([&] { return listen(listener.descriptor_, SOMAXCONN); });
    return listener;
}

int Socket::port() const {
    const sockaddr_storage address = ownAddress(descriptor_);
    // IPv6 has it in the same place.
    return ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port);
}

std::optional<Socket> Socket::accept() const {
    for (;;) {
        if (const int accepted = accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC); accepted >= 0) {
            if (Socket peer(accepted);
                ownAddress(accepted).ss_family != AF_UNIX || credentialsOfPeer(accepted).uid == geteuid())
                return peer;
        } else if (errno == EINVAL) {
            return {};
        } else {
            // Out of descriptors, or the peer has given up.
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
}

QString Socket::peerName() const {
    if (ownAddress(descriptor_).ss_family == AF_UNIX) {
        const int process = credentialsOfPeer(descriptor_).pid;
        QFile name(QString("/proc/%1/comm").arg(process));
        return QString("%1 (%2)")
            .arg(QString::fromUtf8(name.open(QIODevice::ReadOnly) ? name.readAll().trimmed() : "?"))
            .arg(process);
    }
    sockaddr_storage address{};
    socklen_t length = sizeof address;
    std::array<char, NI_MAXHOST> host{'?'};
    if (getpeername(descriptor_, generic(address), &length) == 0)
        getnameinfo(generic(address), length, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    return host.data();
}

bool Socket::hasMore() const {
    char next = 0;
    return TEMP_FAILURE_RETRY(recv(descriptor_, &next, 1, MSG_PEEK)) > 0;
}

void Socket::read(void* data, std::size_t bytes) const {
    for (std::size_t done = 0; done < bytes;) {
        const ssize_t got = checked(
            [&] { return recv(descriptor_, static_cast<char*>(data) + done, bytes - done, MSG_WAITALL); });
        if (got == 0)
            throw HungUp();
        done += got;
    }
}

void Socket::write(const void* data, std::size_t bytes) const {
    for (std::size_t done = 0; done < bytes;)
        done += checked([&] {
            return send(descriptor_, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
        });
}

void Socket::shutDown() const {
    shutdown(descriptor_, SHUT_RDWR);
}

} // namespace texelview::io
