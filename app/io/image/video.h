#pragma once

#include <texel/video.h>

#include <QString>

#include <functional>

namespace texelview::io {

/// What a file of raw planes does not say.
struct RawVideo {
    texel::Size size;
    /// As FFmpeg names it.
    QString pixelFormat;

    /// From WxH[,PIXEL_FORMAT].
    static RawVideo parse(const QString& text);
    QString text() const;
    bool operator==(const RawVideo&) const = default;
};

struct VideoInfo {
    /// These two as FFmpeg names them.
    QString codec;
    QString pixelFormat;
    /// In words, with the range; empty for RGB.
    QString matrix;
    double seconds = 0;
    /// On average.
    double framesPerSecond = 0;
    /// Where decoding can start, counted from 1; empty for anywhere.
    std::vector<int> keyFrames;
    /// Its last frame is then the first that is lost.
    bool isCutShort = false;
    /// The GPU's decoders that take it. Empty for numbered files.
    std::function<int(const texel::Engine&)> decodersOn;
};

/// One frame's place and cost in its video.
struct VideoMoment {
    double seconds = 0;
    /// I, P or B.
    char type = 'I';
    int bytes = 0;
    bool isFromNvdec = false;
};

struct DecodedVideo {
    std::shared_ptr<const texel::VideoFrame> frame;
    VideoMoment moment;
};

/// "1:02:03.040", without hours that are 0.
QString timeText(double seconds);

} // namespace texelview::io
