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
    return request;
}

wire::Request shapeOf(const Image& frame, int frames, bool isBoolean) {
    const std::string code = codeOf(frame.format().depth);
    return {.type = {isBoolean ? 'b' : code[0], code[1]},
            .frames = frames,
            .height = frame.height(),
            .width = frame.width(),
            .channels = frame.format().channels};
}

} // namespace texelview::io
