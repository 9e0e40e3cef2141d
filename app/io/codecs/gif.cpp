#include "io/codecs/animation.h"
#include "io/codecs/decoder.h"
#include "io/support/samples.h"

#include <gif_lib.h>

#include <algorithm>

namespace texelview::io {
namespace {

/// One pass through a file's frames.
class GifStream {
public:
    explicit GifStream(const InputFile& source) : source_(source), reader_(source) {
        int error = 0;
        gif_ = DGifOpen(this, read, &error);
        if (!gif_)
            fail(error);
    }
    GifStream(const GifStream&) = delete;
    GifStream& operator=(const GifStream&) = delete;
    ~GifStream() { DGifCloseFile(gif_, nullptr); }

    texel::Size screen() const { return {gif_->SWidth, gif_->SHeight}; }
    bool hasTransparency() const { return control_.TransparentColor != NO_TRANSPARENT_COLOR; }
    const QByteArray& profile() const { return profile_; }
    int plays() const { return plays_; }
    const QByteArray& comment() const { return comment_; }

    /// Between frames.
    std::int64_t position() const { return reader_->position(); }
    void seek(std::int64_t position) { reader_.emplace(source_, position); }

    /// Must be followed by skipPixels or readPixels. Nothing after the last frame.
    std::optional<AnimationFrame> nextFrame() {
        control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
        for (GifRecordType type = UNDEFINED_RECORD_TYPE; type != IMAGE_DESC_RECORD_TYPE;) {
            check(DGifGetRecordType(gif_, &type));
            if (type == TERMINATE_RECORD_TYPE)
                return {};
            if (type == EXTENSION_RECORD_TYPE)
                readExtension();
        }
        check(DGifGetImageDesc(gif_));
        const auto& image = gif_->Image;
        return AnimationFrame{{image.Left, image.Top, image.Width, image.Height},
                              hasTransparency(),
                              control_.DisposalMode == DISPOSE_BACKGROUND ? Disposal::Clear
                              : control_.DisposalMode == DISPOSE_PREVIOUS ? Disposal::Restore
                                                                          : Disposal::Keep,
                              // Browsers give a frame that asks for next to no time a tenth of a second.
                              control_.DelayTime > 1 ? 10.0 * control_.DelayTime : 100};
    }

    void skipPixels() {
        int codeSize = 0;
        GifByteType* block = nullptr;
        check(DGifGetCode(gif_, &codeSize, &block));
        while (block)
            check(DGifGetCodeNext(gif_, &block));
    }

    void readPixels(texel::Image& pixels, const std::function<void(Palette&)>& choose,
                    const std::function<void(double)>& advance) {
        Palette colors = palette();
        choose(colors);
        std::vector<GifPixelType> indices(pixels.width());
        using Passes = std::vector<std::pair<int, int>>;
        int done = 0;
        for (const auto& [first, step] :
             gif_->Image.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (int y = first; y < pixels.height(); y += step) {
                check(DGifGetLine(gif_, indices.data(), pixels.width()));
                unpackIndexedRow(colors, 8, indices.data(), pixels.width(), pixels.row(y));
                advance(double(++done) / pixels.height());
            }
        }
    }

private:
    /// About what a JPEG can hold.
    static constexpr int mostCommentBytes = 65000;

    static int read(GifFileType* gif, GifByteType* data, int count) {
        auto& reader = static_cast<GifStream*>(gif->UserData)->reader_;
        try {
            std::generate_n(data, count, [&] { return reader->next(); });
            return count;
        } catch (const std::exception&) {
            return 0;
        }
    }

    [[noreturn]] void fail(int error) const {
        if (error == D_GIF_ERR_NOT_ENOUGH_MEM)
            throw std::bad_alloc();
        const char* cause = GifErrorString(error);
        throw reader_->atEnd() || !cause ? Damaged::cutShort() : Damaged(cause);
    }

    void check(int status) const {
        if (status != GIF_OK)
            fail(gif_->Error);
    }

    void readExtension() {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(gif_, &code, &block));
        if (block && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, &control_);
        const bool isProfile =
            block && code == APPLICATION_EXT_FUNC_CODE && copyOf(block + 1, block[0]) == "ICCRGBG1012";
        const bool isLoop =
            block && code == APPLICATION_EXT_FUNC_CODE && copyOf(block + 1, block[0]) == "NETSCAPE2.0";
        const bool isComment = code == COMMENT_EXT_FUNC_CODE && comment_.isEmpty();
        while (block) {
            if (isComment && comment_.size() < mostCommentBytes)
                comment_ += copyOf(block + 1, block[0]);
            check(DGifGetExtensionNext(gif_, &block));
            // It counts the repeats.
            if (block && isLoop && block[0] >= 3 && block[1] == 1)
                plays_ = block[2] + block[3] == 0 ? 0 : std::min(block[2] + 256 * block[3] + 1, 65535);
            if (block && isProfile)
                profile_ += copyOf(block + 1, block[0]);
        }
    }

    Palette palette() const {
        const ColorMapObject* map = gif_->Image.ColorMap ? gif_->Image.ColorMap : gif_->SColorMap;
        if (!map)
            throw Damaged("its palette is missing");
        Palette colors = blackPalette();
        for (int i = 0; i < map->ColorCount; ++i)
            colors[i] = {map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255};
        if (hasTransparency())
            colors[control_.TransparentColor][3] = 0;
        return colors;
    }

    const InputFile& source_;
    std::optional<ByteReader> reader_;
    GifFileType* gif_ = nullptr;
    GraphicsControlBlock control_{};
    QByteArray profile_;
    QByteArray comment_;
    int plays_ = 1;
};

class GifDecoder : public ImageDecoder {
public:
    GifDecoder(const InputFile& source, const ReadOptions& options) : source_(source) {
        GifStream stream(source);
        texel::Size size = stream.screen();
        if (size.pixels() > 0)
            texel::checkedSize(size.width, size.height);
        try {
            for (auto start = stream.position(); const auto frame = stream.nextFrame();
                 start = stream.position()) {
                frames_.push_back(*frame);
                starts_.push_back(start);
                stream.skipPixels();
                if (stream.position() == source.size()) {
                    header_.remarks << Text::tr(
                        "It lacks the byte that ends a GIF, so later frames may be missing.");
                    break;
                }
            }
        } catch (const Damaged&) {
            if (frames_.empty())
                throw;
            damage_ = std::current_exception();
        }
        if (frames_.empty())
            throw Damaged("it holds no pixels");
        // As in browsers, the canvas grows to hold the first frame.
        header_.size = texel::checkedSize(std::max(size.width, frames_[0].area.right()),
                                          std::max(size.height, frames_[0].area.bottom()));
        header_.frameCount = int(frames_.size());
        header_.iccProfile = stream.profile();
        header_.isIndexed = true;
        header_.metadata.plays = stream.plays();
        if (!stream.comment().isEmpty())
            header_.metadata.texts.emplaceBack("Comment", losslessText(stream.comment().constData()));
        choose(frameIndex(options, header_.frameCount));
    }

    bool seek(int frame) override {
        player_.keepPlaces();
        choose(frame);
        return true;
    }

    void checkLength() const override {
        if (damage_)
            std::rethrow_exception(damage_);
    }

    void decode(DecodeTarget& canvas) override {
        GifStream stream(source_);
        player_.play(canvas.image, shown_, [&](int index, texel::Image& pixels) {
            stream.seek(starts_[index]);
            if (const auto frame = stream.nextFrame(); !frame || frame->area != frames_[index].area)
                throw Damaged("its frames changed");
            const auto choose = [&](Palette& colors) {
                if (canvas.options().asData())
                    takeIndices(colors, frames_.size() > 1);
            };
            stream.readPixels(pixels, choose,
                              [&](double done) { canvas.advance((index + done) / double(shown_.size())); });
        });
        checkLength();
    }

private:
    void choose(int frame) {
        shown_ = std::span(frames_).first(frame + 1);
        header_.metadata.milliseconds = frames_[frame].milliseconds;
        header_.hasAlpha =
            std::ranges::any_of(shown_, &AnimationFrame::blend) || mayShowCanvas(header_.size, shown_);
    }

    const InputFile& source_;
    std::vector<AnimationFrame> frames_;
    std::vector<std::int64_t> starts_;
    std::span<const AnimationFrame> shown_;
    AnimationPlayer player_;
    std::exception_ptr damage_;
};

} // namespace

std::unique_ptr<ImageDecoder> openGif(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<GifDecoder>(source, options);
}

} // namespace texelview::io
