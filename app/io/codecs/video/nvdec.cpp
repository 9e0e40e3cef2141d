// NVDEC is called directly, because FFmpeg does not pass on what it finds damaged.

#include "io/codecs/video/frame_decoder.h"
#include <QScopeGuard>
#include <bit>

#include <texel/shared_buffer.h>

#include <cstring>
#include <deque>
#include <ffnvcodec/dynlink_loader.h>
#include <map>

namespace texelview::io {

namespace {

struct Driver {
    CudaFunctions* cuda = nullptr;
    CuvidFunctions* video = nullptr;
};

/// Without `video` where the driver has no decoder.
const Driver& driver() {
    static const Driver loaded = [] {
        Driver found;
        if (cuda_load_functions(&found.cuda, nullptr) == 0 && found.cuda->cuDeviceGetUuid)
            cuvid_load_functions(&found.video, nullptr);
        return found;
    }();
    return loaded;
}

void checkNvdec(CUresult status) {
    if (status != CUDA_SUCCESS)
        throw Damaged("NVDEC failed with error " + std::to_string(int(status)));
}

/// Null if there is none. It is the engine's own, and so is never released.
CUcontext contextOf(const texel::Engine& engine) {
    const std::optional<texel::DeviceId> wanted = texel::deviceIdOf(engine);
    CUdevice device = 0;
    for (int i = 0; wanted && driver().video && driver().cuda->cuDeviceGet(&device, i) == CUDA_SUCCESS; ++i) {
        CUuuid own{};
        CUcontext context = nullptr;
        if (driver().cuda->cuDeviceGetUuid(&own, device) == CUDA_SUCCESS &&
            std::memcmp(own.bytes, wanted->data(), wanted->size()) == 0 &&
            driver().cuda->cuDevicePrimaryCtxRetain(&context, device) == CUDA_SUCCESS)
            return context;
    }
    return nullptr;
}

class InContext {
public:
    explicit InContext(CUcontext context) { driver().cuda->cuCtxPushCurrent(context); }
    InContext(const InContext&) = delete;
    InContext& operator=(const InContext&) = delete;
    ~InContext() {
        CUcontext popped = nullptr;
        driver().cuda->cuCtxPopCurrent(&popped);
    }
};

/// Only those whose standards fix every bit of the result.
std::optional<cudaVideoCodec> nvdecCodecOf(const AVCodecParameters& codec) {
    constexpr int h264High10 = 110;
    switch (codec.codec_id) {
    case AV_CODEC_ID_H264:
        return (codec.profile & 255) <= h264High10 && (codec.profile & 255) >= 66
                   ? std::optional(cudaVideoCodec_H264)
                   : std::nullopt;
    case AV_CODEC_ID_HEVC: return cudaVideoCodec_HEVC;
    case AV_CODEC_ID_VP9: return cudaVideoCodec_VP9;
    case AV_CODEC_ID_AV1: return cudaVideoCodec_AV1;
    default: return {};
    }
}

bool hasFullChroma(const VideoFile& file) {
    return file.coding()->chromaStep == texel::Size{1, 1};
}

class Nvdec : public FrameDecoder {
public:
    Nvdec(const VideoFile& file, const texel::Engine& engine)
        : file_(file), engine_(engine), context_(contextOf(engine)), codec_(*nvdecCodecOf(file.codec())) {
        if (reorders())
            annexB_.emplace(codec_ == cudaVideoCodec_H264 ? "h264_mp4toannexb" : "hevc_mp4toannexb",
                            file.codec());
        const InContext entered(context_);
        checkNvdec(driver().cuda->cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
    }

    ~Nvdec() override {
        Nvdec::flush();
        const InContext entered(context_);
        if (decoder_)
            driver().video->cuvidDestroyDecoder(decoder_);
        driver().cuda->cuStreamDestroy(stream_);
    }

    void decode(AVPacket* packet, int number, bool mayLackReferences, const Receiver& receive) override {
        const InContext entered(context_);
        receive_ = &receive;
        current_ = {number, mayLackReferences};
        if (!parser_)
            startParser();
        if (!packet)
            return parse({.flags = CUVID_PKT_ENDOFSTREAM});
        if (annexB_)
            annexB_->apply(*packet);
        parse({.flags = CUVID_PKT_TIMESTAMP | CUVID_PKT_ENDOFPICTURE,
               .payload_size = unsigned(packet->size),
               .payload = packet->data,
               .timestamp = number});
    }

    void flush() override {
        const InContext entered(context_);
        if (parser_)
            driver().video->cuvidDestroyVideoParser(std::exchange(parser_, nullptr));
        unchecked_.clear();
    }

private:
    struct Origin {
        int packet;
        bool mayLackReferences;
    };

    /// The GPU works on these while an earlier one is taken.
    static constexpr int framesAhead = 2;

    bool reorders() const { return codec_ == cudaVideoCodec_H264 || codec_ == cudaVideoCodec_HEVC; }

    /// No exception may pass through the driver.
    template <auto method, typename Argument>
    static int callback(void* nvdec, Argument* argument) {
        Nvdec& self = *static_cast<Nvdec*>(nvdec);
        try {
            return self.failure_ ? 0 : argument ? (self.*method)(*argument) : 1;
        } catch (...) {
            self.failure_ = std::current_exception();
            return 0;
        }
    }

    void startParser() {
        CUVIDPARSERPARAMS parameters{.CodecType = codec_,
                                     .ulMaxNumDecodeSurfaces = 1,
                                     .ulErrorThreshold = 100,
                                     .ulMaxDisplayDelay = framesAhead,
                                     .pUserData = this,
                                     .pfnSequenceCallback = callback<&Nvdec::startSequence, CUVIDEOFORMAT>,
                                     .pfnDecodePicture = callback<&Nvdec::decodePicture, CUVIDPICPARAMS>,
                                     .pfnDisplayPicture = callback<&Nvdec::showPicture, CUVIDPARSERDISPINFO>};
        checkNvdec(driver().video->cuvidCreateVideoParser(&parser_, &parameters));
        if (annexB_ && annexB_->output().extradata_size > 0)
            parse({.payload_size = unsigned(annexB_->output().extradata_size),
                   .payload = annexB_->output().extradata});
    }

    void parse(CUVIDSOURCEDATAPACKET packet) {
        const CUresult status = driver().video->cuvidParseVideoData(parser_, &packet);
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
        checkNvdec(status);
    }

    /// Gives the number of surfaces.
    int startSequence(const CUVIDEOFORMAT& format) {
        const int bits = file_.coding()->bits;
        const texel::Size coded{int(format.coded_width), int(format.coded_height)};
        const auto& area = format.display_area;
        const texel::Rect shown{area.left, area.top, area.right - area.left, area.bottom - area.top};
        const int surfaces = format.min_num_decode_surfaces + framesAhead + 2;
        const bool isAsDescribed = shown.size() == texel::Size{file_.codec().width, file_.codec().height} &&
                                   format.bit_depth_luma_minus8 == bits - 8 &&
                                   format.chroma_format == (hasFullChroma(file_) ? cudaVideoChromaFormat_444
                                                                                 : cudaVideoChromaFormat_420);
        if (!isAsDescribed || (decoder_ && (coded != coded_ || shown != shown_ || surfaces > surfaces_)))
            throw Damaged("the stream changes its format");
        if (decoder_)
            return surfaces_;

        const auto fullChroma =
            bits > 8 ? cudaVideoSurfaceFormat_YUV444_16Bit : cudaVideoSurfaceFormat_YUV444;
        const auto halfChroma = bits > 8 ? cudaVideoSurfaceFormat_P016 : cudaVideoSurfaceFormat_NV12;
        CUVIDDECODECREATEINFO wanted{.ulWidth = format.coded_width,
                                     .ulHeight = format.coded_height,
                                     .ulNumDecodeSurfaces = unsigned(surfaces),
                                     .CodecType = codec_,
                                     .ChromaFormat = format.chroma_format,
                                     .ulCreationFlags = cudaVideoCreate_PreferCUVID,
                                     .bitDepthMinus8 = unsigned(bits - 8),
                                     .OutputFormat = hasFullChroma(file_) ? fullChroma : halfChroma,
                                     .DeinterlaceMode = cudaVideoDeinterlaceMode_Weave,
                                     .ulTargetWidth = format.coded_width,
                                     .ulTargetHeight = format.coded_height,
                                     .ulNumOutputSurfaces = 1};
        checkNvdec(driver().video->cuvidCreateDecoder(&decoder_, &wanted));
        std::tie(coded_, shown_, surfaces_) = std::tie(coded, shown, surfaces);
        return surfaces;
    }

    int decodePicture(CUVIDPICPARAMS& picture) {
        if (const auto old = origins_.find(picture.CurrPicIdx); picture.second_field == 0) {
            if (old != origins_.end())
                checkUpTo(old->second.packet);
            origins_[picture.CurrPicIdx] = current_;
            if (!current_.mayLackReferences)
                unchecked_.emplace_back(current_.packet, picture.CurrPicIdx);
        }
        checkNvdec(driver().video->cuvidDecodePicture(decoder_, &picture));
        return 1;
    }

    int showPicture(const CUVIDPARSERDISPINFO& picture) {
        // The parser sorts timestamps, which the other codecs need to show a picture again.
        const int packet = reorders() ? origins_.at(picture.picture_index).packet : int(picture.timestamp);
        (*receive_)(packet, [&] { return take(picture.picture_index, packet); });
        return 1;
    }

    /// A frame may lean on any that was decoded before it.
    void checkUpTo(int packet) {
        for (; !unchecked_.empty() && unchecked_.front().first <= packet; unchecked_.pop_front()) {
            CUVIDGETDECODESTATUS found{};
            if (driver().video->cuvidGetDecodeStatus(decoder_, unchecked_.front().second, &found) ==
                    CUDA_SUCCESS &&
                (found.decodeStatus == cuvidDecodeStatus_Error ||
                 found.decodeStatus == cuvidDecodeStatus_Error_Concealed))
                throw Damaged("a frame cannot be decoded");
        }
    }

    texel::VideoFrame take(int surface, int packet) {
        CUVIDPROCPARAMS parameters{.progressive_frame = 1, .output_stream = stream_};
        CUdeviceptr address = 0;
        unsigned pitch = 0;
        checkNvdec(driver().video->cuvidMapVideoFrame(decoder_, surface, &address, &pitch, &parameters));
        const auto unmap = qScopeGuard([&] { driver().video->cuvidUnmapVideoFrame(decoder_, address); });
        checkNvdec(driver().cuda->cuStreamSynchronize(stream_));
        checkUpTo(packet);

        const auto plane = [&](int index, int step, int channels) {
            const texel::Format format{.depth =
                                           file_.coding()->bits > 8 ? texel::Depth::U16 : texel::Depth::U8,
                                       .hasAlpha = false,
                                       .channels = channels};
            const CUdeviceptr start = address +
                                      std::size_t{pitch} * (index * coded_.height + shown_.y / step) +
                                      std::size_t(shown_.x / step) * format.pixelBytes();
            return texel::Image::wrap(std::bit_cast<void*>(start),
                                      {shown_.width / step, shown_.height / step}, format, pitch,
                                      texel::MemoryKind::Device);
        };
        return {engine_, file_.coding(),
                hasFullChroma(file_) ? std::vector{plane(0, 1, 1), plane(1, 1, 1), plane(2, 1, 1)}
                                     : std::vector{plane(0, 1, 1), plane(1, 2, 2)}};
    }

    const VideoFile& file_;
    const texel::Engine engine_;
    CUcontext context_;
    const cudaVideoCodec codec_;
    std::optional<PacketFilter> annexB_;
    CUstream stream_ = nullptr;
    CUvideoparser parser_ = nullptr;
    CUvideodecoder decoder_ = nullptr;
    texel::Size coded_;
    texel::Rect shown_;
    int surfaces_ = 0;

    const Receiver* receive_ = nullptr;
    Origin current_{};
    std::exception_ptr failure_;
    /// By surface.
    std::map<int, Origin> origins_;
    /// Packets and their surfaces.
    std::deque<std::pair<int, int>> unchecked_;
};

} // namespace

int nvdecCount(const VideoFile& file, const texel::Engine& engine) {
    const AVCodecParameters& codec = file.codec();
    const texel::VideoCoding& coding = *file.coding();
    const bool hasPlanes = coding.toRgb && !coding.format.isGrey && !coding.format.hasAlpha &&
                           (hasFullChroma(file) || coding.chromaStep == texel::Size{2, 2});
    CUcontext context = nvdecCodecOf(codec) && hasPlanes && codec.width % 2 == 0 && codec.height % 2 == 0
                            ? contextOf(engine)
                            : nullptr;
    if (!context || !driver().video->cuvidGetDecoderCaps || !driver().video->cuvidGetDecodeStatus)
        return 0;
    const InContext entered(context);
    CUVIDDECODECAPS card{.eCodecType = *nvdecCodecOf(codec),
                         .eChromaFormat =
                             hasFullChroma(file) ? cudaVideoChromaFormat_444 : cudaVideoChromaFormat_420,
                         .nBitDepthMinus8 = unsigned(coding.bits - 8)};
    const texel::Size size{codec.width, codec.height};
    const bool takesIt = driver().video->cuvidGetDecoderCaps(&card) == CUDA_SUCCESS &&
                         card.bIsSupported != 0 && size.fitsIn({int(card.nMaxWidth), int(card.nMaxHeight)}) &&
                         texel::Size{card.nMinWidth, card.nMinHeight}.fitsIn(size);
    return takesIt ? std::max<int>(card.nNumNVDECs, 1) : 0;
}

std::unique_ptr<FrameDecoder> makeNvdec(const VideoFile& file, const texel::Engine& engine) {
    return std::make_unique<Nvdec>(file, engine);
}

} // namespace texelview::io
