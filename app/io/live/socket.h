#pragma once

#include "base/path.h"
#include <optional>
#include <texel/error.h>
#include <utility>

namespace texelview::io {

/// The peer went away in the middle of a message.
class HungUp : public texel::Error {
public:
    HungUp() : Error("it hung up in the middle of a message") {}
};

/// A stream socket, or one that listens. Failures are Errors that give the cause.
class Socket {
public:
    explicit Socket(int descriptor);
    Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    ~Socket();

    /// Only this user can reach it. One that a program left behind is replaced.
    static Socket listenAt(const Path& path);
    /// A name that starts with "@" is in no folder, so nothing can be left behind.
    static bool isAbstract(const Path& path) { return path.bytes().starts_with('@'); }
    /// The address is a number, not a name.
    static Socket listenOn(const QString& address, int port);

    int port() const;
    /// Waits for the next peer, passing over other users on a Unix socket. Empty after shutDown().
    std::optional<Socket> accept() const;
    /// A program's name and number, or an address.
    QString peerName() const;

    /// Waits; false if the peer has hung up instead.
    bool hasMore() const;
    void read(void* data, std::size_t bytes) const;
    void write(const void* data, std::size_t bytes) const;
    /// Ends every wait, from any thread.
    void shutDown() const;

private:
    int descriptor_;
};

} // namespace texelview::io
