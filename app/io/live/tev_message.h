// The messages of tev, the image viewer, as its clients send them.
#pragma once

#include "io/live/live_request.h"
#include <QStringList>

namespace texelview::io {

constexpr int tevPort = 14158;

struct TevMessage {
    /// Files are read again as they change, and vector graphics are not drawn, so those messages are ignored.
    enum class Kind { Ignored, Open, Close, Create, Update };

    /// Pixel p of the region has its value at data[offset + p * stride].
    struct Channel {
        QString name;
        std::int64_t offset = 0;
        std::int64_t stride = 1;
    };

    Kind kind = Kind::Ignored;
    bool takesFocus = false;
    /// Of an image or a file, as bytes.
    QByteArray name;
    /// Of the image to create; or the part to update, not yet checked against the image.
    texel::Rect region;
    /// For Open, the one that is asked for, if any.
    std::vector<Channel> channels;
    QByteArray bytes;
    qsizetype dataStart = 0;

    /// Every pixel of every channel has been checked to lie within the message.
    float value(const Channel& channel, std::int64_t pixel) const {
        float found = 0;
        std::memcpy(&found, bytes.constData() + dataStart + 4 * (channel.offset + pixel * channel.stride), 4);
        return found;
    }
};

struct TevPacket {
    int type = 0;
    QByteArray fields;
};

/// `checkLength` is told the length before memory is taken, and may throw. After an Error, the next packet
/// cannot be found.
TevPacket readTevPacket(const ReadBytes& read, const std::function<void(std::size_t)>& checkLength);
/// Throws an Error for a malformed one.
TevMessage parseTevMessage(TevPacket packet);

} // namespace texelview::io
