#include "io/codecs/encoder.h"
#include "io/codecs/jpeg/jpeg_compressor.h"
#include "io/color/output_color.h"
#include "io/support/parallel.h"

#include <QtEndian>

namespace texelview::io {
namespace {

void start(Compressor& jpeg, const EncodeJob& job, int rows) {
    jpeg_compress_struct& info = jpeg.info;
    const int quality = job.options.quality.value_or(90);
    info.image_width = job.image.width();
    info.image_height = rows;
    info.input_components = 4;
    info.in_color_space = JCS_EXT_RGBX;
    jpeg.errors.guard([&] {
        jpeg_set_defaults(&info);
        if (job.isGrey())
            jpeg_set_colorspace(&info, JCS_GRAYSCALE);
        jpeg.setResolution(job.metadata);
        jpeg_set_quality(&info, quality, TRUE);
        // From here on, halved colour would be the largest error.
        if (job.options.chroma ? job.options.chroma == Chroma::Full : quality >= 90)
            info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
        info.restart_in_rows = 1;
        jpeg_start_compress(&info, TRUE);
    });
}

/// As a file of its own, with a restart marker after every row of blocks.
QByteArray encodeBand(const EncodeJob& job, const Flattener& flattener, int top, int bottom) {
    Compressor jpeg;
    start(jpeg, job, bottom - top);
    if (top == 0)
        jpeg.writeMetadata(job.metadata, job.remarks);
    std::vector<JSAMPLE> flattened(job.image.format().hasAlpha ? job.image.rowBytes() : 0);
    for (int y = top; y < bottom; ++y) {
        auto* row = flattened.empty() ? const_cast<JSAMPLE*>(job.image.row<JSAMPLE>(y)) : flattened.data();
        if (!flattened.empty())
            flattener.encodedRow(y, row);
        jpeg.errors.guard([&] { jpeg_write_scanlines(&jpeg.info, &row, 1); });
    }
    return jpeg.finish();
}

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
            encoded[worker] = encodeBand(job, flattener, bands.top(band), bands.bottom(band));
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
