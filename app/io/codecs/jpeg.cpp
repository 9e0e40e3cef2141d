#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/color/conversion.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"
#include "io/support/parallel.h"

#include <QtEndian>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include <jerror.h>

namespace texelview::io {
namespace {

constexpr QByteArrayView exifMark("Exif\0\0", 6), xmpMark("http://ns.adobe.com/xap/1.0/\0", 29);

/// Turns libjpeg's long jumps into exceptions.
class Errors : public jpeg_error_mgr {
public:
    Errors() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = [](j_common_ptr info) {
            auto& self = *static_cast<Errors*>(info->err);
            self.format_message(info, self.message_.data());
            std::longjmp(self.jump_, 1);
        };
        output_message = [](j_common_ptr) {};
    }

    /// The calls must hold nothing that has a destructor.
    template <typename Calls>
    void guard(Calls calls) {
        if (setjmp(jump_) != 0)
            raise();
        calls();
    }

private:
    [[noreturn]] void raise() const {
        switch (msg_code) {
        case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
        case JWRN_JPEG_EOF: throw Damaged::cutShort();
        case JERR_BAD_PRECISION: throw unsupported(std::to_string(msg_parm.i[0]) + "-bit JPEG");
        case JERR_SOF_UNSUPPORTED: throw unsupported("lossless or hierarchical JPEG");
        default: throw Damaged(message_.data());
        }
    }

    std::jmp_buf jump_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

/// One pass through a file.
class Decompressor : jpeg_source_mgr {
public:
    Decompressor(const Source& source, bool salvaging)
        : jpeg_source_mgr{}, source_(source), salvaging_(salvaging) {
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

    Errors errors;
    jpeg_decompress_struct info{};

private:
    std::int64_t position() const { return offset_ - std::int64_t(bytes_in_buffer); }

    boolean refill() {
        next_input_byte = buffer_.data();
        bytes_in_buffer = source_.readSome(offset_, buffer_.data(), buffer_.size());
        offset_ += std::int64_t(bytes_in_buffer);
        if (bytes_in_buffer == 0) {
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

    bool warningIsDamage() const {
        if (salvaging_)
            return false;
        switch (errors.msg_code) {
        case JWRN_ADOBE_XFORM:
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL:
        case JWRN_BOGUS_ICC: return false;
        case JWRN_EXTRANEOUS_DATA: return info.input_scan_number > 0 && !followsPadding(errors.msg_parm.i[0]);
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

    const Source& source_;
    bool salvaging_;
    std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(1 << 16);
    std::int64_t offset_ = 0;
};

class JpegDecoder : public Decoder {
public:
    explicit JpegDecoder(const Source& source) : source_(source) {
        Decompressor jpeg(source, false);
        auto& info = jpeg.info;
        JOCTET* profile = nullptr;
        unsigned profileSize = 0;
        try {
            jpeg.errors.guard([&] {
                jpeg_save_markers(&info, JPEG_APP0 + 1, 0xffff);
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
        header_.size = texel::checkedSize(info.image_width, info.image_height);
        header_.iccProfile = copyOf(profile, profileSize);
        if (info.jpeg_color_space == JCS_UNKNOWN)
            throw unsupported("JPEG with " + std::to_string(info.num_components) + " channels");
        header_.model = info.num_components == 1   ? ColorModel::Gray
                        : info.num_components == 4 ? ColorModel::Cmyk
                                                   : ColorModel::Rgb;
        for (const auto* marker = info.marker_list; marker; marker = marker->next) {
            const QByteArray data = copyOf(marker->data, marker->data_length);
            if (data.startsWith(exifMark) && header_.exif.isEmpty())
                header_.exif = bareExif(data);
            else if (data.startsWith(xmpMark))
                header_.xmp = data.mid(xmpMark.size());
        }
        header_.orientation = exifOrientation(header_.exif);
        isHuffmanCoded_ = !info.arith_code;
    }

    void checkLength() const override {
        // Every block takes a bit at least.
        if (isHuffmanCoded_)
            source_.require(0, header_.size.pixels() / DCTSIZE2 / 8);
    }

    void decode(Canvas& canvas) override {
        if (canvas.salvaging && !canvas.holdsPixels())
            checkLength();
        Decompressor jpeg(source_, canvas.salvaging);
        auto& info = jpeg.info;
        // A progressive file is read whole before its first row comes out.
        struct Monitor : jpeg_progress_mgr {
            const Canvas* canvas;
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
            throw;
        }
    }

private:
    void decodeRows(Decompressor& jpeg, Canvas& canvas) const {
        auto& info = jpeg.info;
        const bool isCmyk = header_.model == ColorModel::Cmyk;
        jpeg.errors.guard([&] { jpeg_read_header(&info, TRUE); });
        if (texel::checkedSize(info.image_width, info.image_height) != header_.size)
            throw Damaged("its size changed");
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
        jpeg.errors.guard([&] { jpeg_finish_decompress(&info); });
    }

    const Source& source_;
    bool isHuffmanCoded_ = true;
};

/// Encodes a band of rows as a file of its own, with a restart marker after every row of blocks.
class Compressor : jpeg_destination_mgr {
public:
    Compressor() : jpeg_destination_mgr{} {
        init_destination = term_destination = [](j_compress_ptr) {};
        empty_output_buffer = [](j_compress_ptr to) -> boolean {
            try {
                static_cast<Compressor*>(to->dest)->flush(0);
                return TRUE;
            } catch (const std::bad_alloc&) {
                to->err->msg_code = JERR_OUT_OF_MEMORY;
            }
            to->err->error_exit(reinterpret_cast<j_common_ptr>(to));
            return FALSE;
        };
        info_.err = &errors_;
        errors_.guard([&] { jpeg_create_compress(&info_); });
        info_.dest = this;
        flush(buffer_.size());
    }
    Compressor(const Compressor&) = delete;
    Compressor& operator=(const Compressor&) = delete;
    ~Compressor() { jpeg_destroy_compress(&info_); }

    QByteArray encode(const EncodeJob& job, const Flattener& flattener, int top, int bottom) {
        start(job, bottom - top);
        if (top == 0)
            writeMetadata(job.metadata);
        std::vector<JSAMPLE> flattened(job.image.format().hasAlpha ? job.image.rowBytes() : 0);
        for (int y = top; y < bottom; ++y) {
            auto* row =
                flattened.empty() ? const_cast<JSAMPLE*>(job.image.row<JSAMPLE>(y)) : flattened.data();
            if (!flattened.empty())
                flattener.encodedRow(y, row);
            errors_.guard([&] { jpeg_write_scanlines(&info_, &row, 1); });
        }
        errors_.guard([&] { jpeg_finish_compress(&info_); });
        flush(free_in_buffer);
        return std::move(output_);
    }

private:
    void flush(std::size_t unused) {
        output_.append(reinterpret_cast<const char*>(buffer_.data()), qsizetype(buffer_.size() - unused));
        next_output_byte = buffer_.data();
        free_in_buffer = buffer_.size();
    }

    void start(const EncodeJob& job, int rows) {
        const int quality = job.options.quality.value_or(90);
        info_.image_width = job.image.width();
        info_.image_height = rows;
        info_.input_components = 4;
        info_.in_color_space = JCS_EXT_RGBX;
        errors_.guard([&] {
            jpeg_set_defaults(&info_);
            jpeg_set_quality(&info_, quality, TRUE);
            // From here on, halved colour would be the largest error.
            if (quality >= 90)
                info_.comp_info[0].h_samp_factor = info_.comp_info[0].v_samp_factor = 1;
            info_.restart_in_rows = 1;
            jpeg_start_compress(&info_, TRUE);
        });
    }

    void writeMetadata(const Metadata& metadata) {
        constexpr qsizetype maxMarkerSize = 65533;
        const auto write = [&](QByteArrayView mark, const QByteArray& data) {
            const QByteArray marker = mark.toByteArray() + data;
            if (!data.isEmpty() && marker.size() <= maxMarkerSize)
                errors_.guard([&] {
                    jpeg_write_marker(&info_, JPEG_APP0 + 1, bytesOf(marker), unsigned(marker.size()));
                });
        };
        write(exifMark, metadata.exif);
        write(xmpMark, metadata.xmp);
        if (const auto& profile = metadata.iccProfile; !profile.isEmpty())
            errors_.guard(
                [&] { jpeg_write_icc_profile(&info_, bytesOf(profile), unsigned(profile.size())); });
    }

    Errors errors_;
    jpeg_compress_struct info_{};
    std::vector<JOCTET> buffer_ = std::vector<JOCTET>(1 << 16);
    QByteArray output_;
};

qsizetype segmentEnd(const QByteArray& file, qsizetype segment) {
    return segment + 2 + qFromBigEndian<quint16>(file.constData() + segment + 2);
}

/// In a file that libjpeg has just written.
qsizetype findSegment(const QByteArray& file, std::uint8_t marker) {
    qsizetype segment = 2;
    while (bytesOf(file)[segment + 1] != marker)
        segment = segmentEnd(file, segment);
    return segment;
}

} // namespace

std::unique_ptr<Decoder> openJpeg(const Source& source, const ReadOptions&) {
    return std::make_unique<JpegDecoder>(source);
}

// Bands are encoded side by side and joined at restart markers. Those count from 0 to 7, so with a
// multiple of eight rows of blocks in every band, the marker between two bands is always number 7.
void writeJpeg(const EncodeJob& job) {
    constexpr std::uint8_t startOfFrame = 0xc0, startOfScan = 0xda;
    const Bands bands(job.image, 8 * 2 * DCTSIZE);
    const Flattener flattener(job.image, job.options.background);
    std::vector<QByteArray> encoded(threadCount());
    parallelInOrder(
        bands.count(),
        [&](int band, int worker) {
            job.checkStop();
            encoded[worker] = Compressor().encode(job, flattener, bands.top(band), bands.bottom(band));
        },
        [&](int band, int worker) {
            QByteArray& file = encoded[worker];
            if (band == 0)
                qToBigEndian(quint16(job.image.height()), file.data() + findSegment(file, startOfFrame) + 5);
            if (band + 1 < bands.count())
                file.back() = char(JPEG_RST0 + 7);
            const qsizetype start = band == 0 ? 0 : segmentEnd(file, findSegment(file, startOfScan));
            job.file.append(file.constData() + start, file.size() - start);
        });
}

} // namespace texelview::io
