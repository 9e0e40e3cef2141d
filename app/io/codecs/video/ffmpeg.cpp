#include "io/codecs/video/ffmpeg.h"
#include <algorithm>
#include <span>
#include <texel/memory.h>

#include "base/installation.h"
#include "io/support/failure.h"
#include "io/support/owned.h"

#include <dlfcn.h>
#include <utility>

namespace texelview::io {

namespace {

thread_local bool hasComplaint = false;

void hearFromFfmpeg(void* speaker, int level, const char* format, va_list) {
    if (!speaker || level > AV_LOG_INFO)
        return;
    const AVClass* kind = *static_cast<const AVClass**>(speaker);
    hasComplaint |= kind == av().avformat_get_class() && level <= AV_LOG_ERROR;
    // Decoders also log errors for what is harmless, such as starting at an open GOP.
    const std::string_view words = format;
    if (kind == av().avcodec_get_class() &&
        (words.starts_with("concealing") || words.find("CRC mismatch") != words.npos ||
         words.find("tex damaged") != words.npos))
        if (void* isSuspect = static_cast<AVCodecContext*>(speaker)->opaque)
            *static_cast<std::atomic<bool>*>(isSuspect) = true;
}

Ffmpeg loadFfmpeg() {
    const std::string release = std::to_string(LIBAVFORMAT_VERSION_MAJOR);
    void* library = dlopen(("libavformat.so." + release).c_str(), RTLD_LAZY);
    if (!library && texel::addressSpaceIsCapped())
        throw texel::OutOfMemory("not enough memory to load FFmpeg's libraries");
    if (!library)
        throw texel::Error("this is a video, which needs FFmpeg's libraries; add them with: " +
                           (isPortableRelease() ? "pip install \"texelview[video]\""
                                                : "sudo apt install libavformat" + release));
    const auto find = [&](const char* name) {
        void* function = dlsym(library, name);
        if (!function)
            throw texel::Error(std::string("the FFmpeg that is installed lacks ") + name);
        return function;
    };
    Ffmpeg loaded{};
#define TEXELVIEW_LOAD(name) loaded.name = reinterpret_cast<decltype(loaded.name)>(find(#name));
    TEXELVIEW_FFMPEG_FUNCTIONS(TEXELVIEW_LOAD)
#undef TEXELVIEW_LOAD
    loaded.av_log_set_callback(hearFromFfmpeg);
    return loaded;
}

} // namespace

const Ffmpeg& av() {
    static const Ffmpeg loaded = loadFfmpeg();
    return loaded;
}

const std::int32_t* displayMatrixOf(const AVStream& stream) {
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span all(stream.side_data, stream.nb_side_data);
#endif
    const auto found = std::ranges::find(all, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
    return found == all.end() || found->size < 36 ? nullptr
                                                  : reinterpret_cast<const std::int32_t*>(found->data);
}

bool demuxerHasComplained() {
    return std::exchange(hasComplaint, false);
}

CodecContext codecContextFor(const AVCodecParameters& parameters, const AVCodec* codec) {
    CodecContext context(allocated(av().avcodec_alloc_context3(codec)));
    if (av().avcodec_parameters_to_context(context.get(), &parameters) < 0)
        throw std::bad_alloc();
    return context;
}

PacketFilter::PacketFilter(const char* name, const AVCodecParameters& parameters) {
    const AVBitStreamFilter* kind = av().av_bsf_get_by_name(name);
    AVBSFContext* made = nullptr;
    if (!kind || av().av_bsf_alloc(kind, &made) < 0)
        throw texel::Error(std::string("the FFmpeg that is installed lacks ") + name);
    filter_.reset(made);
    if (av().avcodec_parameters_copy(made->par_in, &parameters) < 0 || av().av_bsf_init(made) < 0)
        throw Damaged("its codec's header makes no sense");
}

void PacketFilter::apply(AVPacket& packet) {
    if (av().av_bsf_send_packet(filter_.get(), &packet) < 0 ||
        av().av_bsf_receive_packet(filter_.get(), &packet) < 0)
        throw Damaged("a packet makes no sense");
}

PacketParser::PacketParser(const AVCodecParameters& parameters)
    : codec_(codecContextFor(parameters)),
      parser_(av().av_parser_init(parameters.codec_id), av().av_parser_close) {
    if (parser_)
        parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

PacketParser::Facts PacketParser::parse(const AVPacket& packet) {
    const bool isKey = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    if (!parser_ || packet.size == 0)
        return {isKey ? 'I' : 'P'};
    std::uint8_t* whole = nullptr;
    int size = 0;
    av().av_parser_parse2(parser_.get(), codec_.get(), &whole, &size, packet.data, packet.size,
                          AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
    const AVPictureStructure structure = parser_->picture_structure;
    return {parser_->pict_type == AV_PICTURE_TYPE_B   ? 'B'
            : parser_->pict_type == AV_PICTURE_TYPE_I ? 'I'
                                                      : 'P',
            codec_->codec_id == AV_CODEC_ID_H264 && (structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
                                                     structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD),
            parser_->output_picture_number};
}

} // namespace texelview::io
