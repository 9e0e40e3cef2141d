#include "io/codecs/tiff/tiff_pages.h"
#include "io/metadata/exif.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace texelview::io {

TiffPages findPages(TiffHandle& tiff, bool salvage) {
    TiffPages pages;
    const toff_t first = TIFFCurrentDirOffset(tiff.get());
    std::uint16_t count = 0;
    const toff_t* offsets = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets);
    const std::vector<toff_t> children(offsets, offsets + count);

    const auto visit = [&](bool wasRead) {
        pages.areCutShort |= tiff.hitEnd();
        tiff.check(wasRead || salvage || !tiff.hasError());
        if (wasRead &&
            !(tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            pages.offsets.push_back(TIFFCurrentDirOffset(tiff.get()));
        tiff.forgetErrors();
        return wasRead;
    };
    for (bool wasRead = true; visit(wasRead) && !TIFFLastDirectory(tiff.get());)
        wasRead = TIFFReadDirectory(tiff.get());
    // Cameras put a thumbnail first, and the picture in a directory below it.
    for (const toff_t child : children)
        if (pages.offsets.empty())
            visit(TIFFSetSubDirectory(tiff.get(), child));
    if (pages.offsets.empty())
        pages.offsets.push_back(first);
    return pages;
}

bool holdsSensorData(const InputFile& source) {
    constexpr int filterArray = 32803, linearRaw = 34892;
    // Sony's, two of Epson's and Samsung's, Nikon's, Kodak's and Pentax's.
    constexpr std::array makersCompressions{32767, 32769, 32770, 34713, 65000, 65535};
    // By Exif's reader, as libtiff refuses many such directories.
    return std::ranges::any_of(leadingDirectories(source), [&](const ExifDirectory& directory) {
        return std::ranges::any_of(directory, [&](const ExifEntry& entry) {
            const int value = qFromLittleEndian<quint16>(entry.value.leftJustified(2, 0).constData());
            return entry.tag == TIFFTAG_DNGVERSION ||
                   (entry.tag == TIFFTAG_PHOTOMETRIC && (value == filterArray || value == linearRaw)) ||
                   (entry.tag == TIFFTAG_COMPRESSION && std::ranges::count(makersCompressions, value) > 0);
        });
    });
}

} // namespace texelview::io
