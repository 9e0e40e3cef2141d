#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/video/ffmpeg.h"

#include <texel/video.h>

namespace texelview::io {

/// What a video says of its pixels: its first frame, and where that is silent its container.
class VideoTags {
public:
    VideoTags(const AVFrame& first, const AVStream& stream);

    /// For frames of that pixel format, as colour.
    Header headerFor(AVPixelFormat format) const;
    texel::VideoCoding codingFor(AVPixelFormat format) const;
    /// "BT.709, limited range"; empty for RGB.
    QString matrixText(AVPixelFormat format) const;

private:
    bool isFullRange(AVPixelFormat format) const;

    texel::Size size_;
    AVColorSpace matrix_;
    bool isMatrixTagged_;
    AVColorRange range_;
    AVChromaLocation chroma_;
    ColorDescription color_;
    int orientation_;
    double pixelAspect_;
};

/// As texel::VideoFrame takes them. They share the frame's memory where they can.
std::vector<texel::Image> planesOf(const std::shared_ptr<const AVFrame>& frame);

} // namespace texelview::io
