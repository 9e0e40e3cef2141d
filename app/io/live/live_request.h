#pragma once

#include <QByteArray>
#include <functional>
#include <texel/image.h>
#include <texelview.h>

namespace texelview::io {

namespace wire = client::wire;

/// Fills the memory from a sender, or throws.
using ReadBytes = std::function<void(void* data, std::size_t bytes)>;

constexpr int mostLiveFrames = 4096;

/// What our own clients send, less any pixels.
struct LiveRequest {
    wire::Kind kind{};
    QByteArray text;
    bool mayReplaceFile = false;
    /// The rest is for the kinds that describe pixels.
    texel::Size size;
    int frames = 1;
    texel::Format format;
    /// Not yet checked against the image.
    texel::Point at;
    bool isBoolean = false;
    bool isInBuffer = false;

    std::size_t bytes() const { return std::size_t(size.pixels()) * frames * format.pixelBytes(); }
};

/// Throws an Error for one that is malformed or past the limits.
LiveRequest readLiveRequest(const ReadBytes& read);

/// How a reply announces pixels.
wire::Request shapeOf(const texel::Image& frame, int frames, bool isBoolean);

} // namespace texelview::io
