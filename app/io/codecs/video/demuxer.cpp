#include "io/codecs/video/demuxer.h"

#include "io/support/owned.h"

#include <algorithm>
#include <span>

namespace texelview::io {

int Demuxer::readBytes(void* demuxer, std::uint8_t* data, int count) {
    Demuxer& self = *static_cast<Demuxer*>(demuxer);
    // Headers come through the buffer, and a packet's contents go straight to the packet.
    const bool isBuffered =
        data >= self.bytes_->buffer && data < self.bytes_->buffer + self.bytes_->buffer_size;
    const auto got = self.skipsContents_ && !isBuffered && count > 256
                         ? std::min<std::int64_t>(count, self.source_.size() - self.position_)
                         : std::int64_t(self.source_.readSome(self.position_, data, count));
    self.position_ += std::max<std::int64_t>(got, 0);
    return got > 0 ? int(got) : AVERROR_EOF;
}

std::int64_t Demuxer::seekBytes(void* demuxer, std::int64_t offset, int whence) {
    Demuxer& self = *static_cast<Demuxer*>(demuxer);
    if (whence == AVSEEK_SIZE)
        return self.source_.size();
    return (whence & ~AVSEEK_FORCE) == SEEK_SET && offset >= 0 ? self.position_ = offset : AVERROR(EINVAL);
}

Demuxer::Demuxer(const Container& container, const InputFile& source, const std::optional<RawVideo>& raw,
                 Purpose purpose)
    : container_(container), source_(source), packet_(allocated(av().av_packet_alloc())) {
    open(raw);
    if (container.isStream && purpose != Purpose::Decoding)
        av().avformat_find_stream_info(format_.get(), nullptr);
    for (AVStream* each : std::span(format_->streams, format_->nb_streams)) {
        if (!stream_ && each->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            (each->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
            stream_ = each;
        else
            each->discard = AVDISCARD_ALL;
    }
    if (!stream_)
        throw texel::Error("it holds no video");
    // DivX puts two frames into one packet.
    if (stream_->codecpar->codec_id == AV_CODEC_ID_MPEG4 && !container.listsPackets)
        unpacker_.emplace("mpeg4_unpack_bframes", *stream_->codecpar);
    skipsContents_ = container.listsPackets && purpose == Purpose::Listing;
    bytes_->direct = container.listsPackets;
}

void Demuxer::open(const std::optional<RawVideo>& raw) {
    const int bufferBytes = container_.listsPackets ? 4 << 10 : 256 << 10;
    auto* buffer = static_cast<std::uint8_t*>(allocated(av().av_malloc(bufferBytes)));
    bytes_ = {allocated(av().avio_alloc_context(buffer, bufferBytes, 0, this, readBytes, nullptr, seekBytes)),
              [](AVIOContext* bytes) {
                  av().av_free(bytes->buffer);
                  av().avio_context_free(&bytes);
              }};
    const AVInputFormat* demuxer = av().av_find_input_format(container_.demuxer);
    if (!demuxer)
        throw texel::Error(std::string("the FFmpeg that is installed lacks ") + container_.demuxer);

    AVFormatContext* format = allocated(av().avformat_alloc_context());
    format->pb = bytes_.get();
    format->flags |= container_.listsPackets ? AVFMT_FLAG_NOPARSE : 0;
    format->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
        return AVERROR(EPERM);
    };
    AVDictionary* options = nullptr;
    av().av_dict_set(&options, "protocol_whitelist", "none", 0);
    if (raw) {
        av().av_dict_set(&options, "video_size", texel::toString(raw->size).c_str(), 0);
        av().av_dict_set(&options, "pixel_format", raw->pixelFormat.toUtf8().constData(), 0);
    }
    const int status = av().avformat_open_input(&format, "", demuxer, &options);
    av().av_dict_free(&options);
    if (status < 0)
        throw Damaged("no frame can be found, from frame 1 on, as its header or its index is cut short or "
                      "makes no sense");
    format_.reset(format);
}

AVPacket* Demuxer::next() {
    demuxerHasComplained();
    do {
        av().av_packet_unref(packet_.get());
        const int status = av().av_read_frame(format_.get(), packet_.get());
        hasFailed_ = demuxerHasComplained() || (status < 0 && status != AVERROR_EOF);
        if (status < 0 || hasFailed_)
            return nullptr;
    } while (packet_->stream_index != stream_->index || packet_->size == 0);
    if (unpacker_)
        unpacker_->apply(*packet_);
    return packet_.get();
}

bool Demuxer::seek(std::int64_t position, std::int64_t timestamp) {
    if (unpacker_)
        unpacker_->flush();
    return container_.isStream
               ? av().av_seek_frame(format_.get(), -1, position, AVSEEK_FLAG_BYTE) >= 0
               : av().av_seek_frame(format_.get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

} // namespace texelview::io
