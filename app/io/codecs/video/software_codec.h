#pragma once

#include "io/codecs/video/ffmpeg.h"

#include <functional>

namespace texelview::io {

/// One of FFmpeg's decoders.
class SoftwareCodec {
public:
    enum class Pace {
        /// Several packets are decoded at once, so a failure may be any recent one's.
        Ahead,
        /// A failure is that of the packet which was just given.
        InStep
    };
    using Receiver = std::function<void(int packet, const std::shared_ptr<const AVFrame>& frame)>;

    SoftwareCodec(const AVCodecParameters& parameters, Pace pace);

    const AVCodecContext& context() const { return *context_; }
    /// Without a packet it gives the frames that it has held back. Throws Damaged.
    void decode(AVPacket* packet, int number, const Receiver& receive);
    void flush();

private:
    void checkForDamage(int status);

    std::atomic<bool> isSuspect_ = false;
    CodecContext context_;
};

} // namespace texelview::io
