#pragma once

#include "io/image/axes.h"
#include <QByteArray>
#include <functional>
#include <texel/image.h>
#include <texelview.h>

namespace texelview::io {

namespace wire = client::wire;

/// Fills the memory from a sender, or throws.
using ReadBytes = std::function<void(void* data, std::size_t bytes)>;

constexpr int mostLiveFrames = 65536;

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
    bool isPacked = false;
    /// In the order of the sender's array. Frames come one after the other, whatever that is.
    Axes axes;
    AxesOrigin axesOrigin = AxesOrigin::File;
    /// The kind of overlay that it is, if any, and its target.
    QString overlay;
    QByteArray overlayTarget;

    std::size_t bytes() const { return std::size_t(size.pixels()) * frames * format.pixelBytes(); }
};

/// Throws an Error for one that is malformed or past the limits.
LiveRequest readLiveRequest(const ReadBytes& read);

/// How a reply announces pixels.
wire::Request shapeOf(texel::Size size, const texel::Format& format, int frames, bool isBoolean);

} // namespace texelview::io
