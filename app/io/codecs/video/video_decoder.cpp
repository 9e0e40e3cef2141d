#include "base/messages.h"
#include "io/codecs/video/cursor.h"

#include <cstring>

namespace texelview::io {

namespace {

std::shared_ptr<const VideoInfo> videoInfoOf(const std::shared_ptr<const VideoFile>& file) {
    VideoInfo info{.codec = av().avcodec_get_name(file->codec().codec_id),
                   .pixelFormat = av().av_pix_fmt_desc_get(file->pixelFormat())->name,
                   .matrix = file->tags().matrixText(file->pixelFormat()),
                   .seconds = file->seconds().back(),
                   .framesPerSecond =
                       std::round(1e6 * file->index().frameCount() / file->seconds().back()) / 1e6,
                   .keyFrames = file->index().keyFrames(),
                   .isCutShort = file->index().isCutShort(),
                   .decodersOn = [file](const texel::Engine& engine) { return nvdecCount(*file, engine); }};
    for (int& frame : info.keyFrames)
        ++frame;
    return std::make_shared<const VideoInfo>(std::move(info));
}

class VideoDecoder : public ImageDecoder {
public:
    VideoDecoder(const Container& container, const InputFile& source, const ReadOptions& options)
        : source_(source), file_(VideoFile::of(container, source, options)) {
        header_ = file_->tags().headerFor(file_->pixelFormat());
        header_.video = videoInfoOf(file_);
        // The first frame that is lost counts, so that nothing takes the rest for the whole.
        header_.frameCount = file_->index().frameCount() + header_.video->isCutShort;
        if (header_.video->isCutShort)
            header_.remarks << Text::tr("It is cut short at frame %1.").arg(header_.frameCount);
        if (options.asData())
            describeAsData();
        VideoDecoder::seek(frameIndex(options, header_.frameCount));
    }

    DecodedVideo decodeVideo(const ReadOptions& options) override {
        const texel::Engine engine = options.engine.value_or(texel::Engine::cpu());
        if (options.keepsNeighbours && !kept_)
            kept_ = file_->keptFrames();
        std::optional<DecodedFrame> frame = kept_ ? kept_->find(engine, frame_) : std::nullopt;
        if (!frame && (!cursor_ || cursor_->engine() != engine))
            cursor_.emplace(*file_, source_, engine);
        if (!frame)
            frame = cursor_->read(frame_, options.keepsNeighbours ? kept_.get() : nullptr, options.stop);
        const FrameIndex& index = file_->index();
        return {std::make_shared<const texel::VideoFrame>(frame->pixels),
                {file_->seconds()[frame_], frame->type, index.packets()[index.packetOf(frame_)].bytes,
                 frame->isFromNvdec}};
    }

    /// Each pixel gets the chroma that is stored for it.
    void decode(DecodeTarget& canvas) override {
        const std::shared_ptr<const texel::VideoFrame> frame = decodeVideo({.stop = canvas.stop()}).frame;
        texel::Image& image = canvas.image;
        const std::size_t bytes = texel::traitsOf(header_.depth).bytes;
        if (frame->planes()[0].size() != image.size() || &frame->coding() != file_->coding().get())
            throw unsupported("as data, a video whose frames change their size or format");
        for (int channel = 0; const texel::Surface& stored : frame->planes()) {
            const texel::Image plane = frame->engine().download(stored);
            const auto [across, down] =
                plane.size() == image.size() ? texel::Size{1, 1} : frame->coding().chromaStep;
            for (int y = 0; y < image.height(); ++y)
                for (int x = 0; x < image.width(); ++x)
                    std::memcpy(image.row(y) + (x * *header_.channels + channel) * bytes,
                                plane.row(y / down) + x / across * bytes, bytes);
            ++channel;
        }
    }

private:
    bool seek(int frame) override {
        frame_ = frame;
        const std::vector<double>& seconds = file_->seconds();
        const int shown = std::min(frame, file_->index().frameCount() - 1);
        header_.metadata.milliseconds = 1000 * (seconds[shown + 1] - seconds[shown]);
        return true;
    }

    void describeAsData() {
        const texel::VideoCoding& coding = *file_->coding();
        const std::string names = std::string(coding.format.isGrey ? "Y"
                                              : coding.toRgb       ? "YUV"
                                                                   : "RGB") +
                                  (header_.hasAlpha ? "A" : "");
        for (std::size_t i = 0; i < names.size(); ++i)
            header_.channelNames[i] = names[i];
        header_.channels = int(names.size());
        header_.isData = true;
        header_.declaredRange = texel::Interval{0, std::ldexp(1, coding.bits) - 1};
        header_.remarks = header_.remarks.mid(header_.remarks.size() - header_.video->isCutShort);
    }

    const InputFile& source_;
    const std::shared_ptr<const VideoFile> file_;
    std::shared_ptr<KeptFrames> kept_;
    std::optional<Cursor> cursor_;
    int frame_ = 0;
};

} // namespace

std::unique_ptr<ImageDecoder> openVideo(const Container& container, const InputFile& source,
                                        const ReadOptions& options) {
    if (container.demuxer == std::string_view(rawContainer.demuxer)) {
        if (!options.raw)
            throw texel::Error("raw planes do not say their size; give it with --yuv WxH[,PIXEL_FORMAT]");
        if (av().av_get_pix_fmt(options.raw->pixelFormat.toUtf8().constData()) == AV_PIX_FMT_NONE)
            throw texel::Error("--yuv: FFmpeg knows no pixel format " +
                               options.raw->pixelFormat.toStdString());
    }
    return std::make_unique<VideoDecoder>(container, source, options);
}

} // namespace texelview::io
