#pragma once

#include "io/codecs/video/frame_decoder.h"
#include "io/codecs/video/kept_frames.h"

namespace texelview::io {

/// A place in a video, from which the next frame costs one frame. Frames count from 0.
class Cursor {
public:
    Cursor(const VideoFile& file, const InputFile& source, texel::Engine engine);

    const texel::Engine& engine() const { return engine_; }
    /// Throws Damaged, and names the first bad frame. What it decodes on the way goes to `kept`, if that is
    /// not null.
    DecodedFrame read(int frame, KeptFrames* kept, const std::stop_token& stop);

private:
    /// Where one fails, the next finds out why.
    enum class Way { Nvdec, Threads, Careful };

    void choose(Way way);
    /// False if the decoder went past it, or failed.
    bool reach(int frame, KeptFrames* kept, const std::stop_token& stop);
    bool decodeUpTo(int frame, KeptFrames* kept, const std::stop_token& stop);
    void startAt(int key);
    AVPacket* find(int packet);

    const VideoFile& file_;
    const FrameIndex& index_;
    const InputFile& source_;
    const texel::Engine engine_;
    Way way_;
    std::optional<Demuxer> demuxer_;
    std::optional<PacketParser> parser_;
    std::unique_ptr<FrameDecoder> decoder_;

    /// The key packet at which it started; empty if it must start again.
    std::optional<int> start_;
    /// The packet that is read but not decoded, or null; and its number, or the next one's.
    AVPacket* waiting_ = nullptr;
    int next_ = 0;
    /// The last frame that has come.
    int reached_ = -1;
    /// By packet, until their frames come.
    std::map<int, char> types_;
    std::map<int, DecodedFrame> recent_;
};

} // namespace texelview::io
