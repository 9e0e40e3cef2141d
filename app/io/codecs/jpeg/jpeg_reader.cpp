#include "io/codecs/decoder.h"
#include "io/codecs/jpeg/jpeg_segments.h"
#include "io/codecs/jpeg/jpeg_support.h"
#include "io/support/owned.h"

#include <algorithm>
#include <cstdlib>

namespace texelview::io {
namespace {

/// One pass through a file.
class Decompressor : jpeg_source_mgr {
public:
    /// It takes the file to run from `start` to `end`.
    Decompressor(const InputFile& source, std::int64_t start, std::int64_t end, bool salvaging)
        : jpeg_source_mgr{}, source_(source), salvaging_(salvaging), offset_(start), end_(end) {
        init_source = term_source = [](j_decompress_ptr) {};
        resync_to_restart = jpeg_resync_to_restart;
        fill_input_buffer = [](j_decompress_ptr from) {
            return static_cast<Decompressor*>(from->src)->refill();
        };
        skip_input_data = [](j_decompress_ptr from, long count) {
            static_cast<Decompressor*>(from->src)->skip(count);
        };
        errors.emit_message = [](j_common_ptr from, int level) {
            if (level < 0 && static_cast<Decompressor*>(from->client_data)->warningIsDamage())
                from->err->error_exit(from);
        };
        info.err = &errors;
        info.client_data = this;
        errors.guard([&] { jpeg_create_decompress(&info); });
        info.src = this;
    }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor() { jpeg_destroy_decompress(&info); }

    /// No pixel, and no refinement of one, is still to come.
    bool hasReadAllScans() const {
        if (info.input_scan_number == 0 || info.input_iMCU_row < info.total_iMCU_rows)
            return false;
        if (!info.progressive_mode)
            return info.comps_in_scan == info.num_components || info.input_scan_number >= info.num_components;
        return info.coef_bits &&
               std::all_of(info.coef_bits, info.coef_bits + info.num_components,
                           [](const auto& missing) { return std::ranges::count(missing, 0) == DCTSIZE2; });
    }

    bool hitEnd() const { return hitEnd_; }
    /// Bytes that are no marker have followed the last scan, up to here.
    std::optional<std::int64_t> trailer() const {
        return hasTrailer_ ? std::optional(position() - 2) : std::nullopt;
    }

    JpegErrors errors;
    jpeg_decompress_struct info{};

private:
    std::int64_t position() const { return offset_ - std::int64_t(bytes_in_buffer); }

    boolean refill() {
        next_input_byte = buffer_.data();
        bytes_in_buffer = source_.readSome(offset_, buffer_.data(),
                                           std::clamp<std::int64_t>(end_ - offset_, 0, std::ssize(buffer_)));
        offset_ += std::int64_t(bytes_in_buffer);
        if (bytes_in_buffer == 0) {
            // Huffman decoding reads ahead, and complains by itself if it needs what is missing.
            hitEnd_ = true;
            if (info.input_scan_number == 0 || info.arith_code)
                WARNMS(&info, JWRN_JPEG_EOF);
            buffer_[0] = 0xff;
            buffer_[1] = JPEG_EOI;
            bytes_in_buffer = 2;
        }
        return TRUE;
    }

    void skip(long count) {
        offset_ = position() + std::max(count, 0L);
        bytes_in_buffer = 0;
    }

    bool warningIsDamage() {
        if (salvaging_)
            return false;
        switch (errors.msg_code) {
        case JWRN_ADOBE_XFORM:
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL:
        case JWRN_BOGUS_ICC: return false;
        case JWRN_EXTRANEOUS_DATA:
            if (hitEnd_ || info.input_scan_number == 0 || followsPadding(errors.msg_parm.i[0]))
                return false;
            // Before the marker that ends the picture, they are what decoding has missed.
            hasTrailer_ = hasReadAllScans() && errors.msg_parm.i[1] != JPEG_EOI;
            return true;
        default: return true;
        }
    }

    /// Some cameras pad their scans with zeros. Other bytes left over mean that decoding lost its way.
    bool followsPadding(int count) const {
        std::array<std::uint8_t, 64> bytes{};
        count = std::clamp(count, 0, int(bytes.size()));
        source_.readSome(position() - count, bytes.data(), count);
        return bytes == decltype(bytes){};
    }

    const InputFile& source_;
    bool salvaging_;
    std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(1 << 16);
    std::int64_t offset_;
    std::int64_t end_;
    bool hitEnd_ = false;
    bool hasTrailer_ = false;
};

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
        decodeUpTo(source_.size(), canvas);
    }

private:
    texel::Size sizeIn(const jpeg_decompress_struct& info) const {
        const auto [width, height] = texel::checkedSize(info.image_width, info.image_height);
        return {(width + shrink_ - 1) / shrink_, (height + shrink_ - 1) / shrink_};
    }

    /// Phones write panoramas without the marker that ends a picture, and with data of their own behind it.
    void decodeUpTo(std::int64_t end, DecodeTarget& canvas) const {
        Decompressor jpeg(source_, start_, end, canvas.salvaging);
        auto& info = jpeg.info;
        // A progressive file is read whole before its first row comes out.
        struct Monitor : jpeg_progress_mgr {
            const DecodeTarget* canvas;
        } monitor{{.progress_monitor =
                       [](j_common_ptr from) {
                           if (static_cast<Monitor*>(from->progress)->canvas->stopRequested())
                               from->err->error_exit(from);
                       }},
                  &canvas};
        info.progress = &monitor;
        try {
            decodeRows(jpeg, canvas);
        } catch (const Damaged&) {
            canvas.advance(0);
            if (const auto trailer = jpeg.trailer(); trailer && *trailer < end)
                return decodeUpTo(*trailer, canvas);
            if (jpeg.hitEnd())
                throw Damaged::cutShort();
            throw;
        }
        if (jpeg.hitEnd() && !canvas.salvaging)
            canvas.remarks << Remark::tr("It lacks the marker that ends a JPEG, but has all its pixels.");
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
        const bool isWhole = jpeg.hasReadAllScans();
        jpeg.errors.guard([&] { jpeg_finish_decompress(&info); });
        if (jpeg.hitEnd() && !isWhole && !canvas.salvaging)
            throw Damaged::cutShort();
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
