#pragma once

#include "io/live/socket.h"
#include <QByteArray>
#include <QStringList>
#include <arpa/inet.h>
#include <sys/socket.h>
#include <vector>

/// A message of tev's protocol, built field by field.
struct TevBytes {
    explicit TevBytes(char type) : bytes(1, type) {}

    template <typename... Numbers>
    TevBytes& add(Numbers... numbers) {
        (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
        return *this;
    }
    TevBytes& text(const QStringList& words) {
        for (const QString& word : words)
            bytes += word.toUtf8() + '\0';
        return *this;
    }
    TevBytes& floats(const std::vector<float>& values) {
        bytes.append(reinterpret_cast<const char*>(values.data()), std::ssize(values) * 4);
        return *this;
    }
    operator QByteArray() const { return TevBytes(0).add(quint32(bytes.size() + 4)).bytes.mid(1) + bytes; }

    static TevBytes about(char type, const QString& name) { return TevBytes(type).add(true).text({name}); }
    static TevBytes create(const QString& name, int width, int height, const QStringList& channels) {
        return about(4, name).add(width, height, int(channels.size())).text(channels);
    }

    QByteArray bytes;
};

/// To a port of this machine.
class TevSender {
public:
    explicit TevSender(int port) {
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        isConnected = connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    }

    void send(const QByteArray& bytes) const { socket_.write(bytes.data(), bytes.size()); }
    void hangUp() const { shutdown(descriptor_, SHUT_WR); }
    /// Waits for the viewer to hang up, which it must do without a word.
    bool hearsNothing() const { return !socket_.hasMore(); }

    bool isConnected = false;

private:
    int descriptor_ = socket(AF_INET, SOCK_STREAM, 0);
    texelview::io::Socket socket_{descriptor_};
};
