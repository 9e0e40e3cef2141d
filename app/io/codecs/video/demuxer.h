#pragma once

#include "io/codecs/video/containers.h"
#include "io/codecs/video/ffmpeg.h"

#include <optional>

namespace texelview::io {

/// The packets of a file's first video stream. FFmpeg gets the file's bytes, and no way to open anything.
class Demuxer {
public:
    enum class Purpose {
        Decoding,
        /// It may first read on, to find the headers that a stream has only once.
        Indexing,
        /// The same, but the packets' contents are not read where the container allows that.
        Listing
    };

    Demuxer(const Container& container, const InputFile& source, const std::optional<RawVideo>& raw,
            Purpose purpose);

    const AVStream& stream() const { return *stream_; }

    /// Null at the end. It lasts until the next call.
    AVPacket* next();
    /// The end was not the file's own.
    bool hasFailed() const { return hasFailed_; }
    /// To that packet or one before it, if all goes well.
    bool seek(std::int64_t position, std::int64_t timestamp);

private:
    static int readBytes(void* demuxer, std::uint8_t* data, int count);
    static std::int64_t seekBytes(void* demuxer, std::int64_t offset, int whence);
    void open(const std::optional<RawVideo>& raw);

    const Container container_;
    const InputFile& source_;
    std::int64_t position_ = 0;
    bool skipsContents_ = false;
    bool hasFailed_ = false;
    std::shared_ptr<AVIOContext> bytes_;
    AvOwned<AVFormatContext, &Ffmpeg::avformat_close_input> format_;
    AVStream* stream_ = nullptr;
    std::optional<PacketFilter> unpacker_;
    Packet packet_;
};

} // namespace texelview::io
