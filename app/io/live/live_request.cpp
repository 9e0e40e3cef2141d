#include "io/live/live_request.h"
#include "base/messages.h"
#include "io/support/samples.h"

namespace texelview::io {

using namespace texel;

namespace {

constexpr std::uint32_t mostTextBytes = 8192;

Depth depthOf(std::array<char, 2> code) {
    if (const auto depth = depthWithCode({code.data(), code.size()}))
        return *depth;
    refuse("there is no such type of sample");
}

Format formatOf(const wire::Request& header, Depth depth) {
    using client::Values;
    if (header.channels < 1 || header.channels > 4)
        refuse(QString("an image has 1 to 4 channels, not %1").arg(header.channels));
    if (header.values > Values::Srgb)
        refuse("the values must be data, linear or sRGB");
    Format format{.depth = depth, .hasAlpha = header.channels % 2 == 0, .channels = header.channels};
    if (header.values == Values::Data) {
        format.meaning = SampleMeaning::Data;
        format.hasAlpha = false;
        if (header.channels == 1)
            format.channelNames = {"Y"};
    } else if (traitsOf(depth).isFloat) {
        format.floatsAreEncoded = header.values == Values::Srgb;
    } else if (header.values == Values::Linear) {
        format.space.curve = TransferCurve::linear();
    }
    return format;
}

void takeNotes(LiveRequest& request) {
    const QByteArrayList texts = request.text.split('\0');
    request.text = texts[0];
    request.overlay = QString::fromUtf8(texts.value(2));
    request.overlayTarget = texts.value(3);
    QString axes = QString::fromLatin1(texts.value(1));
    if (axes.isEmpty())
        return;
    request.axesOrigin = axes.startsWith('?') ? AxesOrigin::Guess : AxesOrigin::User;
    QString letters;
    std::vector<std::int64_t> shape;
    for (const QString& axis : axes.remove('?').split(',')) {
        letters += axis.left(1);
        shape.push_back(axis.mid(1).toInt());
    }
    request.axes = axesOfArray(shape, checkedLetters(letters));
    const Axis* channels = axisNamed(request.axes, 'C');
    const Size size{axisNamed(request.axes, 'X')->length, axisNamed(request.axes, 'Y')->length};
    if (size != request.size || frameCountOf(request.axes) != request.frames ||
        (channels && !channels->indexesFrames ? channels->length : 1) != request.format.channels)
        refuse("the axes do not fit the pixels");
}

} // namespace

LiveRequest readLiveRequest(const ReadBytes& read) {
    wire::Request header;
    read(&header, sizeof header);
    if (header.signature != wire::signature || header.kind > wire::Kind::Buffer)
        refuse("this is no request that this release knows");
    if (header.textBytes > mostTextBytes)
        refuse(QString("a name has at most %1 bytes").arg(mostTextBytes));
    LiveRequest request{header.kind, QByteArray(header.textBytes, '\0'),
                        (header.flags & wire::MayReplaceFile) != 0};
    read(request.text.data(), header.textBytes);
    if (header.kind != wire::Kind::Show && header.kind != wire::Kind::Update &&
        header.kind != wire::Kind::Buffer)
        return request;

    request.size = checkedSize(header.width, header.height);
    if (header.frames < 1 || header.frames > mostLiveFrames)
        refuse(QString("a stack has 1 to %1 frames, not %2").arg(mostLiveFrames).arg(header.frames));
    request.frames = header.frames;
    const std::array code{header.type[0], header.type[1]};
    request.isBoolean = code == std::array{'b', '1'};
    request.format = formatOf(header, request.isBoolean ? Depth::U8 : depthOf(code));
    request.at = {header.x, header.y};
    request.isInBuffer = (header.flags & wire::IsInBuffer) != 0;
    request.isPacked = (header.flags & wire::IsPacked) != 0;
    request.axes = {{'N', request.frames, true},
                    {'Y', request.size.height},
                    {'X', request.size.width},
                    {'C', header.channels}};
    if ((header.flags & wire::HasNotes) != 0)
        takeNotes(request);
    return request;
}

wire::Request shapeOf(Size size, const Format& format, int frames, bool isBoolean) {
    const std::string code = codeOf(format.depth);
    return {.type = {isBoolean ? 'b' : code[0], code[1]},
            .frames = frames,
            .height = size.height,
            .width = size.width,
            .channels = format.channels};
}

} // namespace texelview::io
