#include "io/live/tev_message.h"
#include "base/messages.h"
#include <QtEndian>

namespace texelview::io {
namespace {

enum Type {
    OldOpen,
    Reload,
    Close,
    UpdateChannel,
    Create,
    UpdatePlanes,
    UpdateStrided,
    Open,
    VectorGraphics
};

constexpr int mostChannels = 1024;
constexpr qsizetype mostNameBytes = 8192;
/// Of a message that holds no pixels.
constexpr std::size_t mostPlainBytes = 1 << 20;

bool updatesPixels(int type) {
    return type == UpdateChannel || type == UpdatePlanes || type == UpdateStrided;
}

class Fields {
public:
    explicit Fields(const QByteArray& bytes) : bytes_(bytes) {}

    qsizetype position() const { return at_; }

    template <typename Number>
    Number number() {
        if (bytes_.size() - at_ < qsizetype(sizeof(Number)))
            refuse("a message is shorter than its fields");
        return qFromLittleEndian<Number>(bytes_.constData() + std::exchange(at_, at_ + sizeof(Number)));
    }

    QByteArray text() {
        const qsizetype length = QByteArrayView(bytes_)
                                     .sliced(at_)
                                     .first(std::min(mostNameBytes, bytes_.size() - at_))
                                     .indexOf('\0');
        if (length < 0)
            refuse("a name has no end");
        return bytes_.mid(std::exchange(at_, at_ + length + 1), length);
    }

    std::vector<TevMessage::Channel> channels(int count) {
        if (count < 1 || count > mostChannels)
            refuse(QString("an image has 1 to %1 channels, not %2").arg(mostChannels).arg(count));
        std::vector<TevMessage::Channel> all(count);
        for (TevMessage::Channel& channel : all)
            channel.name = QString::fromUtf8(text());
        return all;
    }

    texel::Rect region(bool hasCorner) {
        const int x = hasCorner ? number<qint32>() : 0;
        const int y = hasCorner ? number<qint32>() : 0;
        const int width = number<qint32>();
        const texel::Size size = texel::checkedSize(width, number<qint32>());
        return {x, y, size.width, size.height};
    }

private:
    const QByteArray& bytes_;
    qsizetype at_ = 0;
};

void readUpdate(Type type, Fields& fields, TevMessage& message) {
    message.channels = fields.channels(type == UpdateChannel ? 1 : fields.number<qint32>());
    message.region = fields.region(true);
    const std::int64_t pixels = message.region.size().pixels();
    for (std::int64_t i = 0; TevMessage::Channel & channel : message.channels)
        channel.offset = type == UpdateStrided ? fields.number<qint64>() : i++ * pixels;
    for (TevMessage::Channel& channel : message.channels)
        channel.stride = type == UpdateStrided ? fields.number<qint64>() : 1;
    message.dataStart = fields.position();
    const std::int64_t values = (message.bytes.size() - message.dataStart) / 4;
    for (const auto& [name, offset, stride] : message.channels) {
        // In doubles, which cannot overflow, and are exact wherever it matters.
        const double last = double(offset) + double(pixels - 1) * double(stride);
        if (offset < 0 || offset >= values || last < 0 || last >= double(values))
            refuse(QString("the channel %1 reaches past the message's data").arg(name));
    }
}

void readOpen(Type type, Fields& fields, TevMessage& message) {
    QByteArray wanted = type == Open ? fields.text() : QByteArray();
    if (const qsizetype colon = message.name.lastIndexOf(':'); type == OldOpen && colon >= 0) {
        wanted = message.name.mid(colon + 1);
        message.name.truncate(colon);
    }
    if (!wanted.isEmpty())
        message.channels = {{QString::fromUtf8(wanted)}};
}

} // namespace

TevPacket readTevPacket(const ReadBytes& read, const std::function<void(std::size_t)>& checkLength) {
    std::array<uchar, 5> header{};
    read(header.data(), 4);
    const std::size_t length = qFromLittleEndian<quint32>(header.data());
    if (length < header.size())
        refuse(QString("a message cannot be %1 bytes long").arg(length));
    read(&header[4], 1);
    const int type = header[4];
    // Text, such as a browser's request, reads as a great length.
    if (type > VectorGraphics && length > mostPlainBytes)
        refuse("this is not tev's protocol");
    if (!updatesPixels(type) && type != VectorGraphics && length > mostPlainBytes)
        refuse(QString("a message without pixels cannot be %1 bytes long").arg(length));
    checkLength(length);
    TevPacket packet{type, QByteArray(qsizetype(length - header.size()), Qt::Uninitialized)};
    read(packet.fields.data(), packet.fields.size());
    return packet;
}

TevMessage parseTevMessage(TevPacket packet) {
    if (packet.type > VectorGraphics)
        refuse(QString("messages of type %1 are not known").arg(packet.type));
    const auto type = Type(packet.type);
    if (type == VectorGraphics || type == Reload)
        return {};

    const bool isUpdate = updatesPixels(type);
    TevMessage message{.bytes = std::move(packet.fields)};
    Fields fields(message.bytes);
    message.takesFocus = type != Close && fields.number<quint8>() != 0;
    message.name = fields.text();
    using Kind = TevMessage::Kind;
    message.kind = isUpdate         ? Kind::Update
                   : type == Create ? Kind::Create
                   : type == Close  ? Kind::Close
                                    : Kind::Open;
    if (isUpdate) {
        readUpdate(type, fields, message);
    } else if (type == Create) {
        message.region = fields.region(false);
        message.channels = fields.channels(fields.number<qint32>());
    } else if (type != Close) {
        readOpen(type, fields, message);
    }
    return message;
}

} // namespace texelview::io
