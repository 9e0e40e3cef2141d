#include "io/codecs/jpeg/jpeg_decompressor.h"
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
        readWholeJpeg(source_, start_, source_.size(), canvas,
                      [&](Decompressor& jpeg) { decodeRows(jpeg, canvas); });
    }

    QStringList unreadParts() const override {
        return header_.frameCount > 1 ? QStringList() : partsBehindJpeg(source_);
    }

private:
    texel::Size sizeIn(const jpeg_decompress_struct& info) const {
        const auto [width, height] = texel::checkedSize(info.image_width, info.image_height);
        return {(width + shrink_ - 1) / shrink_, (height + shrink_ - 1) / shrink_};
    }

    void decodeRows(Decompressor& jpeg, DecodeTarget& canvas) const {
        auto& info = jpeg.info;
        const bool isCmyk = header_.model == ColorModel::Cmyk;
        jpeg.errors.guard([&] { jpeg_read_header(&info, TRUE); });
        if (sizeIn(info) != header_.size)
            throw Damaged("its size changed");
        info.scale_num = 1;
        info.scale_denom = shrink_;
        info.out_color_space = isCmyk ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg.errors.guard([&] { jpeg_start_decompress(&info); });
        while (info.output_scanline < info.output_height) {
            const int top = int(info.output_scanline);
            std::array<JSAMPROW, 16> rows{};
            const int count = std::min(int(rows.size()), header_.size.height - top);
            for (int i = 0; i < count; ++i)
                rows[i] = canvas.image.row<JSAMPLE>(top + i);
            jpeg.errors.guard([&] { jpeg_read_scanlines(&info, rows.data(), count); });
            // JPEG files hold their inks inverted, as Photoshop writes them.
            if (isCmyk)
                std::transform(rows[0], canvas.image.row<JSAMPLE>(int(info.output_scanline)), rows[0],
                               std::bit_not<JSAMPLE>());
            canvas.finishedRows(int(info.output_scanline));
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
