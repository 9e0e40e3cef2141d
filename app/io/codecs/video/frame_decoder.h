#pragma once

#include "io/codecs/video/video_file.h"

#include <functional>

namespace texelview::io {

/// Turns packets into frames on an engine.
class FrameDecoder {
public:
    /// Gets each frame, in the order shown, with its packet's number. Its pixels cost nothing unless they are
    /// taken.
    using Receiver = std::function<void(int packet, const std::function<texel::VideoFrame()>& take)>;

    virtual ~FrameDecoder() = default;
    /// Without a packet it gives the frames that it has held back. Throws Damaged. With `mayLackReferences`
    /// its frame is not wanted.
    virtual void decode(AVPacket* packet, int number, bool mayLackReferences, const Receiver& receive) = 0;
    /// Before packets from another place.
    virtual void flush() = 0;
};

/// The GPU's decoders that take this video; 0 for the CPU.
int nvdecCount(const VideoFile& file, const texel::Engine& engine);
/// It also throws Damaged for whatever else the GPU fails at.
std::unique_ptr<FrameDecoder> makeNvdec(const VideoFile& file, const texel::Engine& engine);

} // namespace texelview::io
