#include "io/codecs/encoder.h"
#include "io/codecs/jpeg/jpeg_support.h"
#include "io/color/output_color.h"
#include "io/support/owned.h"
#include "io/support/parallel.h"

#include <QtEndian>

namespace texelview::io {
namespace {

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
            writeMetadata(job.metadata, job.remarks);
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
            if (job.isGrey())
                jpeg_set_colorspace(&info_, JCS_GRAYSCALE);
            if (const auto& dots = job.metadata.dotsPerInch) {
                info_.density_unit = 1;
                info_.X_density = UINT16(std::clamp(std::round(dots->width()), 1.0, 65535.0));
                info_.Y_density = UINT16(std::clamp(std::round(dots->height()), 1.0, 65535.0));
            }
            jpeg_set_quality(&info_, quality, TRUE);
            // From here on, halved colour would be the largest error.
            if (job.options.chroma ? job.options.chroma == Chroma::Full : quality >= 90)
                info_.comp_info[0].h_samp_factor = info_.comp_info[0].v_samp_factor = 1;
            info_.restart_in_rows = 1;
            jpeg_start_compress(&info_, TRUE);
        });
    }

    void writeMetadata(const Metadata& metadata, QStringList& remarks) {
        constexpr qsizetype maxMarkerSize = 65533;
        const auto write = [&](int code, QByteArrayView mark, const QByteArray& data, const char* name) {
            const QByteArray marker = mark.toByteArray() + data;
            if (marker.size() > maxMarkerSize)
                remarks << Remark::tr("Not carried to JPEG: %1 of more than 64 KB.").arg(name);
            else if (!data.isEmpty())
                errors_.guard(
                    [&] { jpeg_write_marker(&info_, code, bytesOf(marker), unsigned(marker.size())); });
        };
        write(JPEG_APP0 + 1, exifMark, metadata.exif, "Exif");
        write(JPEG_APP0 + 1, xmpMark, metadata.xmp, "XMP");
        // As Photoshop's resource 0x0404, without a name.
        const quint32 size = qToBigEndian(quint32(metadata.iptc.size()));
        write(JPEG_APP0 + 13, photoshopMark.toByteArray() + QByteArray("8BIM\4\4\0\0", 8) + copyOf(&size, 4),
              metadata.iptc + QByteArray(metadata.iptc.size() % 2, 0), "IPTC");
        for (const auto& [key, text] : metadata.texts)
            if (key == "Comment")
                write(JPEG_COM, {}, QByteArray::fromStdString(losslessBytes(text)), "COM");
        if (const auto& profile = metadata.iccProfile; !profile.isEmpty())
            errors_.guard(
                [&] { jpeg_write_icc_profile(&info_, bytesOf(profile), unsigned(profile.size())); });
    }

    JpegErrors errors_;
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
