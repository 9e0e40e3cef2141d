#include "io/codecs/encoder.h"
#include "io/codecs/tiff/tiff_tags.h"
#include "io/metadata/calibration.h"
#include "io/metadata/exif.h"
#include "io/support/parallel.h"

namespace texelview::io {
namespace {

template <typename... Values>
void set(const TiffHandle& tiff, ttag_t tag, Values... values) {
    tiff.check(TIFFSetField(tiff.get(), tag, values...));
}

void writeMetadata(const TiffHandle& tiff, const EncodeJob& job) {
    writeTags(tiff, job.metadata);
    const Exif whole = Exif::parse(job.metadata.exif);
    const Exif exif = whole.forTiff();
    if (whole.makerNote)
        job.remarks << Text::tr("Not carried to TIFF: the maker note.");
    for (const auto& entry : exif.main) {
        if (entry.type == ExifEntry::textType)
            set(tiff, entry.tag, entry.value.constData());
        else
            writeOwnTag(tiff, {entry.tag, entry.type, entry.value});
    }
    if (TIFFIsBigTIFF(tiff.get()) && !(exif.camera.empty() && exif.gps.empty()))
        job.remarks << Text::tr("Past 4 GB, TIFF does not hold the exposure and GPS data.");
    // libtiff adds to the end of the file, so directories put there first are left alone.
    const auto attach = [&](ttag_t tag, const ExifDirectory& directory) {
        if (directory.empty() || TIFFIsBigTIFF(tiff.get()))
            return;
        // A directory starts at an even offset.
        job.file.append(QByteArray(job.file.size() % 2, 0));
        set(tiff, tag, std::uint64_t(job.file.size()));
        job.file.append(serializeDirectory(directory, job.file.size()));
    };
    attach(TIFFTAG_EXIFIFD, exif.camera);
    attach(TIFFTAG_GPSIFD, exif.gps);
}

/// Writes those that are finished, so that the disk works on them while the next are computed.
void writeStrips(const TiffHandle& tiff, const EncodeJob& job, const Bands& strips) {
    const std::size_t rowBytes = job.bandRowBytes();
    std::vector<std::vector<std::uint8_t>> packed(threadCount());
    for (int first = 0; first < strips.count();) {
        const int finished = job.finishRows(strips.bottom(first));
        const int end = finished < job.image.height() ? finished / strips.rows : strips.count();
        parallelInOrder(
            end - first,
            [&](int index, int worker) {
                job.checkStop();
                const int top = strips.top(first + index);
                const int bottom = strips.bottom(first + index);
                packed[worker].resize(rowBytes * (bottom - top));
                for (int y = top; y < bottom; ++y)
                    job.packBands(y, &packed[worker][rowBytes * (y - top)]);
            },
            [&](int index, int worker) {
                tiff.check(TIFFWriteRawStrip(tiff.get(), first + index, packed[worker].data(),
                                             tmsize_t(packed[worker].size())) >= 0);
            });
        first = end;
    }
}

/// Only the first page has the description.
void writeCalibration(const TiffHandle& tiff, const EncodeJob& job, bool isFirst) {
    // Pages need no saying that they lie along N.
    const QString stacked = lettersOf(frameAxesOf(job.metadata.axes));
    const bool namesAxes = job.pageCount > 1 && job.metadata.axesOrigin != AxesOrigin::File && stacked != "N";
    if (!job.metadata.calibration && !namesAxes)
        return;
    const Calibration own = calibrationFor(
        job.metadata.calibration ? *job.metadata.calibration : calibrationOf(job.metadata.axes),
        {job.image.size(), job.image.format().depth, job.bandCount(), job.pageCount});
    if (isFirst && !own.description.isEmpty())
        set(tiff, TIFFTAG_IMAGEDESCRIPTION, own.description.constData());
    if (const std::optional<QSizeF>& density = own.pixelsPerUnit) {
        set(tiff, TIFFTAG_XRESOLUTION, density->width());
        set(tiff, TIFFTAG_YRESOLUTION, density->height());
        set(tiff, TIFFTAG_RESOLUTIONUNIT, own.unitCode);
    }
}

void describeSamples(const TiffHandle& tiff, const EncodeJob& job, const Bands& strips) {
    const auto& image = job.image;
    const auto& format = image.format();
    set(tiff, TIFFTAG_IMAGEWIDTH, image.width());
    set(tiff, TIFFTAG_IMAGELENGTH, image.height());
    set(tiff, TIFFTAG_SAMPLESPERPIXEL, job.bandCount());
    set(tiff, TIFFTAG_BITSPERSAMPLE, 8 * bytesPerSample(format.depth));
    set(tiff, TIFFTAG_SAMPLEFORMAT,
        texel::traitsOf(format.depth).isFloat  ? SAMPLEFORMAT_IEEEFP
        : texel::isSignedInteger(format.depth) ? SAMPLEFORMAT_INT
                                               : SAMPLEFORMAT_UINT);
    set(tiff, TIFFTAG_PHOTOMETRIC,
        job.isGrey() || format.isData() ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    set(tiff, TIFFTAG_ROWSPERSTRIP, std::min(strips.rows, image.height()));
    std::vector<std::uint16_t> extras(job.bandCount() - (job.isGrey() || format.isData() ? 1 : 3),
                                      EXTRASAMPLE_UNSPECIFIED);
    if (format.hasAlpha)
        extras[0] = format.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    if (!extras.empty())
        set(tiff, TIFFTAG_EXTRASAMPLES, int(extras.size()), extras.data());
}

} // namespace

void writeTiff(const EncodeJob& job) {
    const auto bytesOfPage = [](const EncodeJob& page) {
        return std::int64_t(page.bandRowBytes()) * page.image.height();
    };
    const std::int64_t allBytes = bytesOfPage(job) * job.pageCount;
    TiffHandle tiff(job.file, allBytes + std::int64_t{4096} * job.pageCount > 4'000'000'000);
    // ImageJ reads a stack as one run of pixels, so they get their room before any directory.
    std::int64_t next = job.file.size();
    const std::int64_t end = job.pageCount > 1 ? next + allBytes : next;
    if (end > next)
        job.file.writeAt(end - 1, "", 1);
    job.forEachPage([&](const EncodeJob& page, int index) {
        const Bands strips(page.image);
        describeSamples(tiff, page, strips);
        writeMetadata(tiff, page);
        writeCalibration(tiff, page, index == 0);
        if (next + bytesOfPage(page) <= end)
            tiff.appendAt(next);
        writeStrips(tiff, page, strips);
        next = tiff.appendAt({}).value_or(next);
        tiff.check(TIFFWriteDirectory(tiff.get()));
    });
}

} // namespace texelview::io
