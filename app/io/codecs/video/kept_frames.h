#pragma once

#include <texel/video.h>

#include <map>
#include <mutex>

namespace texelview::io {

struct DecodedFrame {
    texel::VideoFrame pixels;
    /// I, P or B.
    char type;
    bool isFromNvdec;
};

/// The frames around the one that somebody looks at, so that a step back decodes nothing. They are all on one
/// engine, whose budget may take them back. Thread-safe.
class KeptFrames {
public:
    /// Of frames of that many bytes.
    static int roomFor(const texel::Engine& engine, std::size_t bytes);

    std::optional<DecodedFrame> find(const texel::Engine& engine, int frame);
    /// Those that are farthest from `wanted` make room.
    void keep(int frame, const DecodedFrame& decoded, int wanted);

private:
    std::mutex mutex_;
    std::optional<texel::Engine> engine_;
    std::map<int, texel::Kept<DecodedFrame>> frames_;
};

} // namespace texelview::io
