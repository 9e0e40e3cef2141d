#include "io/codecs/encoder.h"
#include "io/codecs/tiff/tiff_tags.h"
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
        set(tiff, tag, std::uint64_t(job.file.size()));
        job.file.append(serializeDirectory(directory, job.file.size()));
    };
    attach(TIFFTAG_EXIFIFD, exif.camera);
    attach(TIFFTAG_GPSIFD, exif.gps);
}

/// Writes those that are finished, so that the disk works on them while the next are computed.
void writeStrips(const TiffHandle& tiff, const EncodeJob& job, const Bands& strips) {
    const std::size_t rowBytes = job.rowBytes();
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
                    job.packRow(y, &packed[worker][rowBytes * (y - top)]);
            },
            [&](int index, int worker) {
                tiff.check(TIFFWriteRawStrip(tiff.get(), first + index, packed[worker].data(),
                                             tmsize_t(packed[worker].size())) >= 0);
            });
        first = end;
    }
}

} // namespace

void writeTiff(const EncodeJob& job) {
    const auto& image = job.image;
    const auto& format = image.format();
    const std::size_t rowBytes = job.rowBytes();
    const Bands strips(image);
    TiffHandle tiff(job.file, rowBytes * image.height() > 4'000'000'000);
    set(tiff, TIFFTAG_IMAGEWIDTH, image.width());
    set(tiff, TIFFTAG_IMAGELENGTH, image.height());
    set(tiff, TIFFTAG_SAMPLESPERPIXEL, job.channelCount());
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
    const std::uint16_t alpha = format.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    if (format.hasAlpha)
        set(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    else if (const std::array<std::uint16_t, 3> bands{}; format.isData() && job.channelCount() > 1)
        set(tiff, TIFFTAG_EXTRASAMPLES, job.channelCount() - 1, bands.data());
    writeMetadata(tiff, job);

    writeStrips(tiff, job, strips);
    tiff.check(TIFFWriteDirectory(tiff.get()));
}

} // namespace texelview::io
