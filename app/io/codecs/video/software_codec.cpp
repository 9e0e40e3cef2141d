#include "io/codecs/video/software_codec.h"

#include "io/support/failure.h"
#include "io/support/owned.h"

#include <texel/memory.h>

namespace texelview::io {

SoftwareCodec::SoftwareCodec(const AVCodecParameters& parameters, Pace pace) {
    const AVCodec* codec = av().avcodec_find_decoder(parameters.codec_id);
    if (!codec)
        throw unsupported(std::string("the video codec ") + av().avcodec_get_name(parameters.codec_id));
    context_ = codecContextFor(parameters, codec);
    context_->opaque = &isSuspect_;
    context_->max_pixels = 1 << 28;
    // That of H.264 would give up at every open GOP that it starts at.
    context_->err_recognition =
        AV_EF_CRCCHECK | (parameters.codec_id == AV_CODEC_ID_H264 ? 0 : AV_EF_EXPLODE);
    context_->thread_count = pace == Pace::InStep ? 1 : std::min(texel::usableCores() + 1, 8);
    context_->thread_type = FF_THREAD_FRAME;
    if (av().avcodec_open2(context_.get(), codec, nullptr) < 0)
        throw Damaged("frame 1 cannot be decoded, as its codec's header makes no sense");
}

void SoftwareCodec::checkForDamage(int status) {
    if (status == AVERROR(ENOMEM))
        throw std::bad_alloc();
    if (isSuspect_.exchange(false) || status < 0)
        throw Damaged("a frame cannot be decoded");
}

void SoftwareCodec::decode(AVPacket* packet, int number, const Receiver& receive) {
    if (packet) {
        // The frame comes back with it.
        packet->pts = number;
        packet->dts = AV_NOPTS_VALUE;
        packet->flags &= ~AV_PKT_FLAG_DISCARD;
    }
    // Frames that it still has after a failure must be taken first.
    bool isSent = false;
    for (int status = 0; status >= 0 || !isSent;) {
        if (!isSent) {
            status = av().avcodec_send_packet(context_.get(), packet);
            isSent = status != AVERROR(EAGAIN);
            checkForDamage(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status);
        }
        const std::shared_ptr<AVFrame> frame(allocated(av().av_frame_alloc()),
                                             AvReleaser<AVFrame, &Ffmpeg::av_frame_free>());
        status = av().avcodec_receive_frame(context_.get(), frame.get());
        checkForDamage(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status);
        if (status >= 0)
            receive(int(frame->pts), frame);
    }
}

void SoftwareCodec::flush() {
    av().avcodec_flush_buffers(context_.get());
    isSuspect_ = false;
}

} // namespace texelview::io
