#include "io/codecs/jpeg/jpeg_decompressor.h"
#include "io/codecs/jpeg/jpeg_restarts.h"
#include "io/codecs/jpeg/jpeg_segments.h"
#include "io/support/owned.h"

#include <cstdlib>

namespace texelview::io {
namespace {

class JpegDecoder : public ImageDecoder {
public:
    JpegDecoder(const InputFile& source, const ReadOptions& options)
        : source_(source), shrink_(options.shrink) {
        const std::vector<std::int64_t> frames = findJpegFrames(source, header_.remarks);
        header_.frameCount = int(frames.size());
        start_ = frames[frameIndex(options, header_.frameCount)];
        Decompressor jpeg(source, start_, source.size(), false);
        auto& info = jpeg.info;
        JOCTET* profile = nullptr;
        unsigned profileSize = 0;
        try {
            jpeg.errors.guard([&] {
                jpeg_save_markers(&info, JPEG_APP0 + 2, 0xffff);
                jpeg_read_header(&info, TRUE);
                jpeg_read_icc_profile(&info, &profile, &profileSize);
            });
        } catch (const Damaged&) {
            if (info.image_width > 0 && info.image_height > 0)
                texel::checkedSize(info.image_width, info.image_height);
            throw;
        }
        const Owned<JOCTET, std::free> owner(profile);
        header_.size = sizeIn(info);
        header_.iccProfile = copyOf(profile, profileSize);
        if (info.jpeg_color_space == JCS_UNKNOWN)
            throw unsupported("JPEG with " + std::to_string(info.num_components) + " channels");
        header_.model = info.num_components == 1   ? ColorModel::Gray
                        : info.num_components == 4 ? ColorModel::Cmyk
                                                   : ColorModel::Rgb;
        header_.isYCbCr = info.jpeg_color_space == JCS_YCbCr;
        readJpegMetadata(source, start_, header_);
        isHuffmanCoded_ = !info.arith_code;
    }

    void checkLength() const override {
        // Every block takes a bit at least.
        if (isHuffmanCoded_)
            source_.require(0, header_.size.pixels() / DCTSIZE2 / 8);
    }

    void decode(DecodeTarget& canvas) override {
        if (canvas.salvaging && !canvas.holdsPixels())
            checkLength();
        decodeInSweep(canvas, [&](const NextRows& next) { next(canvas.image); });
    }

    bool canSweep() const override { return true; }

    void decodeInSweep(DecodeTarget& canvas, const Sweep& sweep) override {
        readWholeJpeg(source_, start_, source_.size(), canvas, [&](Decompressor& jpeg) {
            startRows(jpeg);
            sweep([&](texel::Image& rows) { decodeRows(jpeg, rows, canvas); });
        });
    }

    PartSweeper partSweeper(DecodeTarget& canvas) override {
        std::optional<RestartIndex> index = RestartIndex::of(source_, start_);
        if (!index)
            return nullptr;
        return [this, &canvas, restarts = std::move(*index)](int top, int bottom, const Sweep& sweep) {
            const RestartIndex::Entry entry = restarts.entryFor(top * shrink_);
            Decompressor jpeg(source_, entry.offset, source_.size(), false);
            jpeg.enterWith(entry.header);
            startRows(jpeg, entry.row / shrink_);
            texel::Image unwanted({header_.size.width, 1}, {});
            for (int y = entry.row / shrink_; y < top; ++y)
                decodeRows(jpeg, unwanted, canvas);
            sweep([&](texel::Image& rows) { decodeRows(jpeg, rows, canvas); });
            // Damage shows at the next marker, which the next part would start behind.
            if (bottom < header_.size.height)
                decodeRows(jpeg, unwanted, canvas);
            else
                jpeg.errors.guard([&] { jpeg_finish_decompress(&jpeg.info); });
        };
    }

    QStringList unreadParts() const override {
        return header_.frameCount > 1 ? QStringList() : partsBehindJpeg(source_);
    }

private:
    texel::Size sizeIn(const jpeg_decompress_struct& info) const {
        const auto [width, height] = texel::checkedSize(info.image_width, info.image_height);
        return {(width + shrink_ - 1) / shrink_, (height + shrink_ - 1) / shrink_};
    }

    bool isCmyk() const { return header_.model == ColorModel::Cmyk; }

    void startRows(Decompressor& jpeg, int rowsLeftOut = 0) const {
        auto& info = jpeg.info;
        jpeg.errors.guard([&] { jpeg_read_header(&info, TRUE); });
        if (sizeIn(info) != texel::Size{header_.size.width, header_.size.height - rowsLeftOut})
            throw Damaged("its size changed");
        info.scale_num = 1;
        info.scale_denom = shrink_;
        info.out_color_space = isCmyk() ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg.errors.guard([&] { jpeg_start_decompress(&info); });
    }

    void decodeRows(Decompressor& jpeg, texel::Image& image, DecodeTarget& canvas) const {
        auto& info = jpeg.info;
        const int first = int(info.output_scanline);
        const auto done = [&] { return int(info.output_scanline) - first; };
        while (done() < image.height()) {
            std::array<JSAMPROW, 16> rows{};
            const int count = std::min(int(rows.size()), image.height() - done());
            for (int i = 0; i < count; ++i)
                rows[i] = image.row<JSAMPLE>(done() + i);
            jpeg.errors.guard([&] { jpeg_read_scanlines(&info, rows.data(), count); });
            // JPEG files hold their inks inverted, as Photoshop writes them.
            if (isCmyk())
                std::transform(rows[0], image.row<JSAMPLE>(done()), rows[0], std::bit_not<JSAMPLE>());
            canvas.advance(double(info.output_scanline) / header_.size.height);
        }
    }

    const InputFile& source_;
    int shrink_;
    std::int64_t start_ = 0;
    bool isHuffmanCoded_ = true;
};

} // namespace

std::unique_ptr<ImageDecoder> openJpeg(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<JpegDecoder>(source, options);
}

} // namespace texelview::io
