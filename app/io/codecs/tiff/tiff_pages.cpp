#include "io/codecs/tiff/tiff_pages.h"
#include "base/messages.h"
#include "io/codecs/tiff/tiff_tags.h"
#include "io/metadata/calibration.h"
#include "io/metadata/directories.h"

#include <algorithm>

namespace texelview::io {

namespace {

std::uint32_t countOfTag(const TiffHandle& tiff, int number) {
    const TIFFField* field = TIFFFindField(tiff.get(), number, TIFF_ANY);
    std::uint32_t count = 0;
    const void* data = nullptr;
    return field && TIFFFieldPassCount(field) && TIFFGetField(tiff.get(), number, &count, &data) ? count : 0;
}

QByteArray descriptionOf(const TiffHandle& tiff) {
    const char* description = "";
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
    return description;
}

int checkedPlanes(double planes) {
    if (planes > 1 << 24)
        throw unsupported("a TIFF with so many planes");
    return std::max(int(planes), 1);
}

/// Of a file that has no other directory.
int planesOfLonePage(const TiffHandle& tiff) {
    constexpr int metaMorphPlanes = 33629;
    const double samples = double(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)) *
                           tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH) *
                           tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    return checkedPlanes(
        std::max<double>(planesDescribed(descriptionOf(tiff), samples), countOfTag(tiff, metaMorphPlanes)));
}

} // namespace

TiffPages findPages(TiffHandle& tiff, bool salvage) {
    TiffPages pages;
    const int lonePlanes = planesOfLonePage(tiff);
    pages.channelColors = imageJColors(tiff);
    if (describesAxes(descriptionOf(tiff)))
        pages.description = descriptionOf(tiff);
    if (countOfTag(tiff, TIFFTAG_IMAGESOURCEDATA) > 0)
        pages.unreadParts << Text::tr("the layers that Photoshop keeps in it");
    if (constexpr int imageJData = 50839; countOfTag(tiff, imageJData) > 0)
        pages.unreadParts << Text::tr("the labels, colour tables and overlays that ImageJ keeps in it");
    const toff_t first = TIFFCurrentDirOffset(tiff.get());
    std::uint16_t count = 0;
    const toff_t* offsets = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets);
    const std::vector<toff_t> children(offsets, offsets + count);

    const auto visit = [&](bool wasRead) {
        pages.areCutShort |= tiff.hitEnd();
        tiff.check(wasRead || salvage || !tiff.hasError());
        const auto kind = wasRead ? tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) : FILETYPE_REDUCEDIMAGE;
        const bool isWhole = !(kind & FILETYPE_REDUCEDIMAGE);
        if (isWhole && !(kind & FILETYPE_MASK))
            pages.all.push_back({TIFFCurrentDirOffset(tiff.get()), 0,
                                 checkedPlanes(tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH))});
        else if (isWhole && !pages.all.empty() && pages.all.back().mask == 0)
            pages.all.back().mask = TIFFCurrentDirOffset(tiff.get());
        else if (isWhole)
            pages.unreadParts << Text::tr("its further masks");
        tiff.forgetErrors();
        return wasRead;
    };
    for (bool wasRead = true; visit(wasRead) && !TIFFLastDirectory(tiff.get());)
        wasRead = TIFFReadDirectory(tiff.get());
    // Cameras put a thumbnail first, and the picture in a directory below it.
    for (const toff_t child : children) {
        if (pages.all.empty())
            visit(TIFFSetSubDirectory(tiff.get(), child));
        else if (TIFFSetSubDirectory(tiff.get(), child) &&
                 !(tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE))
            pages.unreadParts << Text::tr("the pictures below its first page");
        tiff.forgetErrors();
    }
    if (pages.all.empty())
        pages.all.push_back({first});
    if (pages.all.size() == 1 && pages.all[0].offset == first)
        pages.all[0].planes = std::max(pages.all[0].planes, lonePlanes);
    pages.unreadParts.removeDuplicates();
    return pages;
}

bool holdsSensorData(const InputFile& source) {
    constexpr int filterArray = 32803, linearRaw = 34892;
    // Sony's, two of Epson's and Samsung's, Nikon's, Kodak's and Pentax's.
    constexpr std::array makersCompressions{32767, 32769, 32770, 34713, 65000, 65535};
    // By Exif's reader, as libtiff refuses many such directories.
    return std::ranges::any_of(leadingDirectories(source), [&](const ExifDirectory& directory) {
        return std::ranges::any_of(directory, [&](const ExifEntry& entry) {
            const int value = quint16(entry.number());
            return entry.tag == TIFFTAG_DNGVERSION ||
                   (entry.tag == TIFFTAG_PHOTOMETRIC && (value == filterArray || value == linearRaw)) ||
                   (entry.tag == TIFFTAG_COMPRESSION && std::ranges::count(makersCompressions, value) > 0);
        });
    });
}

} // namespace texelview::io
