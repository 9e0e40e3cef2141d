#pragma once

#include <atomic>
#include <memory>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavcodec/bsf.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

namespace texelview::io {

// clang-format off
#define TEXELVIEW_FFMPEG_FUNCTIONS(EACH) \
    EACH(av_bsf_alloc) EACH(av_bsf_free) EACH(av_bsf_get_by_name) EACH(av_bsf_init) EACH(av_bsf_receive_packet) \
    EACH(av_bsf_send_packet) EACH(av_bsf_flush) EACH(av_dict_free) EACH(av_dict_set) EACH(av_find_input_format) \
    EACH(av_frame_alloc) EACH(av_frame_free) EACH(av_free) EACH(av_get_pix_fmt) EACH(av_log_set_callback) \
    EACH(av_malloc) EACH(av_packet_alloc) EACH(av_packet_free) EACH(av_packet_unref) EACH(av_parser_close) \
    EACH(av_parser_init) EACH(av_parser_parse2) EACH(av_pix_fmt_desc_get) EACH(av_read_frame) \
    EACH(av_read_image_line2) EACH(av_seek_frame) EACH(avcodec_alloc_context3) EACH(avcodec_find_decoder) \
    EACH(avcodec_flush_buffers) EACH(avcodec_free_context) EACH(avcodec_get_class) EACH(avcodec_get_name) \
    EACH(avcodec_open2) EACH(avcodec_parameters_alloc) EACH(avcodec_parameters_copy) \
    EACH(avcodec_parameters_free) EACH(avcodec_parameters_to_context) EACH(avcodec_receive_frame) \
    EACH(avcodec_send_packet) EACH(avformat_alloc_context) EACH(avformat_close_input) \
    EACH(avformat_find_stream_info) EACH(avformat_get_class) EACH(avformat_open_input) \
    EACH(avio_alloc_context) EACH(avio_context_free)
// clang-format on

/// FFmpeg's libraries, of the release whose headers these are. They bring a hundred others, so they are
/// loaded only for a video.
struct Ffmpeg {
#define TEXELVIEW_DECLARE(name) decltype(&::name) name; // NOLINT(bugprone-macro-parentheses)
    TEXELVIEW_FFMPEG_FUNCTIONS(TEXELVIEW_DECLARE)
#undef TEXELVIEW_DECLARE
};

/// Throws an error that names the command which installs them.
const Ffmpeg& av();

// FFmpeg gets past some damage, and tells only its log. A decoder's `opaque` may point to a
// std::atomic<bool>, which is then set.
/// Whether a demuxer has logged an error on this thread since the last call.
bool demuxerHasComplained();

template <typename Object, auto release>
struct AvReleaser {
    void operator()(Object* object) const { (av().*release)(&object); }
};
template <typename Object, auto release>
using AvOwned = std::unique_ptr<Object, AvReleaser<Object, release>>;

using CodecContext = AvOwned<AVCodecContext, &Ffmpeg::avcodec_free_context>;
using CodecParameters = AvOwned<AVCodecParameters, &Ffmpeg::avcodec_parameters_free>;
using Packet = AvOwned<AVPacket, &Ffmpeg::av_packet_free>;

/// Nine numbers, or null.
const std::int32_t* displayMatrixOf(const AVStream& stream);

/// Not yet opened.
CodecContext codecContextFor(const AVCodecParameters& parameters, const AVCodec* codec = nullptr);

/// Rewrites packets one for one.
class PacketFilter {
public:
    PacketFilter(const char* name, const AVCodecParameters& parameters);

    const AVCodecParameters& output() const { return *filter_->par_out; }
    /// Throws Damaged.
    void apply(AVPacket& packet);
    void flush() { av().av_bsf_flush(filter_.get()); }

private:
    AvOwned<AVBSFContext, &Ffmpeg::av_bsf_free> filter_;
};

/// Reads a packet's headers, and decodes nothing.
class PacketParser {
public:
    explicit PacketParser(const AVCodecParameters& parameters);

    struct Facts {
        /// I, P or B.
        char type;
        bool isField;
        /// In H.264 and HEVC: its place among the pictures since the last reset.
        int pictureOrder;
    };
    Facts parse(const AVPacket& packet);

private:
    CodecContext codec_;
    std::shared_ptr<AVCodecParserContext> parser_;
};

} // namespace texelview::io
