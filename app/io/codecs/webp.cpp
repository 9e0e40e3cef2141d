#include "io/codecs/animation.h"
#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"

#include <QScopeGuard>

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace texelview::io {
namespace {

class WebpDecoder : public ImageDecoder {
public:
    WebpDecoder(const InputFile& source, const ReadOptions& options) : bytes_(source.all()) {
        const WebPData data{bytesOf(bytes_), std::size_t(bytes_.size())};
        WebPBitstreamFeatures features{};
        WebPGetFeatures(data.bytes, data.size, &features);
        if (features.width > 0)
            texel::checkedSize(features.width, features.height);
        WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
        demuxer_.reset(WebPDemuxPartial(&data, &state));
        complete_ = state == WEBP_DEMUX_DONE;
        if (!demuxer_ || WebPDemuxGetI(demuxer_.get(), WEBP_FF_FRAME_COUNT) == 0)
            throw state == WEBP_DEMUX_PARSE_ERROR ? Damaged("its structure is invalid") : Damaged::cutShort();
        header_.size = texel::checkedSize(WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_WIDTH),
                                          WebPDemuxGetI(demuxer_.get(), WEBP_FF_CANVAS_HEIGHT));
        header_.frameCount = int(WebPDemuxGetI(demuxer_.get(), WEBP_FF_FRAME_COUNT));
        declaresAlpha_ = features.has_alpha;
        header_.metadata.plays = int(WebPDemuxGetI(demuxer_.get(), WEBP_FF_LOOP_COUNT));
        choose(frameIndex(options, header_.frameCount));
        header_.iccProfile = chunk("ICCP");
        header_.metadata.exif = bareExif(chunk("EXIF"));
        header_.metadata.xmp = chunk("XMP ");
        header_.orientation = exifOrientation(header_.metadata.exif);
    }

    bool seek(int frame) override {
        player_.keepPlaces();
        choose(frame);
        return true;
    }

    void checkLength() const override {
        if (!complete_)
            throw Damaged::cutShort();
    }

    void decode(DecodeTarget& canvas) override {
        player_.play(canvas.image, shown_, [&](int index, texel::Image& pixels) {
            const Owned<WebPIDecoder, WebPIDelete> decoder(allocated(
                WebPINewRGB(MODE_RGBA, pixels.row<std::uint8_t>(0), pixels.bytes(), int(pixels.rowBytes()))));
            const WebPData& data = data_[index];
            // Fed in pieces, so that the read can report progress and be stopped.
            VP8StatusCode status = VP8_STATUS_SUSPENDED;
            int rows = 0;
            for (std::size_t fed = 0; status == VP8_STATUS_SUSPENDED && fed < data.size;) {
                fed = std::min(data.size, fed + (1 << 18));
                status = WebPIUpdate(decoder.get(), data.bytes, fed);
                WebPIDecGetRGB(decoder.get(), &rows, nullptr, nullptr, nullptr);
                canvas.advance((index + double(rows) / pixels.height()) / double(shown_.size()));
            }
            if (status == VP8_STATUS_OUT_OF_MEMORY)
                throw std::bad_alloc();
            if (status != VP8_STATUS_OK)
                throw status == VP8_STATUS_SUSPENDED ? Damaged::cutShort()
                                                     : Damaged("its compressed data is corrupt");
        });
        checkLength();
    }

private:
    void choose(int frame) {
        while (std::ssize(frames_) <= frame)
            addFrame(int(frames_.size()));
        shown_ = std::span(frames_).first(frame + 1);
        if (header_.frameCount > 1)
            header_.metadata.milliseconds = frames_[frame].milliseconds;
        header_.hasAlpha = declaresAlpha_ || firstWithAlpha_ <= frame || mayShowCanvas(header_.size, shown_);
    }

    void addFrame(int index) {
        WebPIterator frame{};
        if (!WebPDemuxGetFrame(demuxer_.get(), index + 1, &frame))
            throw Damaged::cutShort();
        frames_.push_back(
            {{frame.x_offset, frame.y_offset, frame.width, frame.height},
             frame.blend_method == WEBP_MUX_BLEND,
             frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? Disposal::Clear : Disposal::Keep,
             frame.duration});
        data_.push_back(frame.fragment);
        firstWithAlpha_ = frame.has_alpha ? std::min(firstWithAlpha_, index) : firstWithAlpha_;
        WebPDemuxReleaseIterator(&frame);
    }

    QByteArray chunk(const char* name) const {
        WebPChunkIterator found{};
        const auto release = qScopeGuard([&] { WebPDemuxReleaseChunkIterator(&found); });
        return WebPDemuxGetChunk(demuxer_.get(), name, 1, &found)
                   ? copyOf(found.chunk.bytes, found.chunk.size)
                   : QByteArray();
    }

    QByteArray bytes_;
    Owned<WebPDemuxer, WebPDemuxDelete> demuxer_;
    bool complete_ = false;
    std::vector<AnimationFrame> frames_;
    std::vector<WebPData> data_;
    bool declaresAlpha_ = false;
    int firstWithAlpha_ = INT_MAX;
    std::span<const AnimationFrame> shown_;
    AnimationPlayer player_;
};

void encode(const EncodeJob& job, WebPMemoryWriter& output) {
    WebPConfig config{};
    WebPPicture picture{};
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        throw texel::Error("the WebP library is of the wrong version");
    const auto release = qScopeGuard([&] { WebPPictureFree(&picture); });
    if (job.lossless())
        WebPConfigLosslessPreset(&config, 2);
    else
        config.quality = float(job.options.quality.value_or(100));
    config.exact = picture.use_argb = job.lossless();
    config.thread_level = 1;
    picture.width = job.image.width();
    picture.height = job.image.height();
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &output;
    std::stop_token stop = job.options.stop;
    picture.user_data = &stop;
    picture.progress_hook = [](int, const WebPPicture* of) {
        return int(!static_cast<std::stop_token*>(of->user_data)->stop_requested());
    };
    const auto import = job.image.format().hasAlpha ? WebPPictureImportRGBA : WebPPictureImportRGBX;
    if (import(&picture, job.image.row<std::uint8_t>(0), int(job.image.rowBytes())) &&
        WebPEncode(&config, &picture))
        return;
    job.checkStop();
    if (picture.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
        throw std::bad_alloc();
    throw texel::Error("WebP cannot hold this much detail; lower the quality or the size");
}

} // namespace

std::unique_ptr<ImageDecoder> openWebp(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<WebpDecoder>(source, options);
}

void writeWebp(const EncodeJob& job) {
    WebPData assembled{};
    const auto release = qScopeGuard([&] { WebPDataClear(&assembled); });
    const Owned<WebPMux, WebPMuxDelete> mux(allocated(WebPMuxNew()));
    job.forEachPage([&](const EncodeJob& page, int) {
        WebPMemoryWriter encoded{};
        const auto clear = qScopeGuard([&] { WebPMemoryWriterClear(&encoded); });
        encode(page, encoded);
        const WebPMuxFrameInfo frame{.bitstream = {encoded.mem, encoded.size},
                                     .duration = page.milliseconds(),
                                     .id = WEBP_CHUNK_ANMF,
                                     .blend_method = WEBP_MUX_NO_BLEND};
        if ((job.pageCount > 1 ? WebPMuxPushFrame(mux.get(), &frame, 1)
                               : WebPMuxSetImage(mux.get(), &frame.bitstream, 1)) != WEBP_MUX_OK)
            throw std::bad_alloc();
    });
    if (const WebPMuxAnimParams animation{0, job.metadata.plays}; job.pageCount > 1)
        WebPMuxSetAnimationParams(mux.get(), &animation);
    const auto add = [&](const char* name, const QByteArray& bytes) {
        const WebPData data{bytesOf(bytes), std::size_t(bytes.size())};
        return bytes.isEmpty() || WebPMuxSetChunk(mux.get(), name, &data, 0) == WEBP_MUX_OK;
    };
    if (!add("ICCP", job.metadata.iccProfile) || !add("EXIF", job.metadata.exif) ||
        !add("XMP ", job.metadata.xmp) || WebPMuxAssemble(mux.get(), &assembled) != WEBP_MUX_OK)
        throw std::bad_alloc();
    job.file.append(assembled.bytes, assembled.size);
}

} // namespace texelview::io
