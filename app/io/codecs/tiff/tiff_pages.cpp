#include "io/codecs/tiff/tiff_pages.h"
#include "base/messages.h"
#include "io/metadata/directories.h"

#include <QRegularExpression>

#include <algorithm>

namespace texelview::io {

namespace {

bool hasTag(const TiffHandle& tiff, int number, std::uint32_t leastCount = 1) {
    const TIFFField* field = TIFFFindField(tiff.get(), number, TIFF_ANY);
    std::uint32_t count = 0;
    const void* data = nullptr;
    return field && TIFFFieldPassCount(field) && TIFFGetField(tiff.get(), number, &count, &data) &&
           count >= leastCount;
}

QString descriptionOf(const TiffHandle& tiff) {
    const char* description = "";
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
    return description;
}

/// ImageJ, tifffile, MetaMorph and SGI may keep many planes behind one directory.
bool describesStack(const TiffHandle& tiff) {
    constexpr int metaMorphPlanes = 33629;
    static const QRegularExpression stack(R"(^ImageJ=.*\bimages=(?!1\b)\d|^\{.*"truncated": *true)",
                                          QRegularExpression::DotMatchesEverythingOption);
    return descriptionOf(tiff).contains(stack) || hasTag(tiff, metaMorphPlanes, 2) ||
           tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1;
}

} // namespace

TiffPages findPages(TiffHandle& tiff, bool salvage) {
    TiffPages pages;
    const bool isStack = describesStack(tiff);
    static const QRegularExpression calibration(R"((?s)^ImageJ=.*\nunit=|<OME\b.*PhysicalSize)");
    const bool isCalibrated = descriptionOf(tiff).contains(calibration);
    if (hasTag(tiff, TIFFTAG_IMAGESOURCEDATA))
        pages.unreadParts << Text::tr("the layers that Photoshop keeps in it");
    const toff_t first = TIFFCurrentDirOffset(tiff.get());
    std::uint16_t count = 0;
    const toff_t* offsets = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets);
    const std::vector<toff_t> children(offsets, offsets + count);

    const auto visit = [&](bool wasRead) {
        pages.areCutShort |= tiff.hitEnd();
        tiff.check(wasRead || salvage || !tiff.hasError());
        const auto kind = wasRead ? tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) : FILETYPE_REDUCEDIMAGE;
        if (kind & FILETYPE_MASK)
            pages.unreadParts << Text::tr("its mask");
        else if (!(kind & FILETYPE_REDUCEDIMAGE))
            pages.offsets.push_back(TIFFCurrentDirOffset(tiff.get()));
        tiff.forgetErrors();
        return wasRead;
    };
    for (bool wasRead = true; visit(wasRead) && !TIFFLastDirectory(tiff.get());)
        wasRead = TIFFReadDirectory(tiff.get());
    // Cameras put a thumbnail first, and the picture in a directory below it.
    for (const toff_t child : children) {
        if (pages.offsets.empty())
            visit(TIFFSetSubDirectory(tiff.get(), child));
        else if (TIFFSetSubDirectory(tiff.get(), child) &&
                 !(tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE))
            pages.unreadParts << Text::tr("the pictures below its first page");
        tiff.forgetErrors();
    }
    if (pages.offsets.empty())
        pages.offsets.push_back(first);
    if (isStack && pages.offsets.size() == 1)
        pages.unreadParts << Text::tr("the other planes of its stack");
    if (isCalibrated)
        pages.unreadParts << Text::tr("its calibration");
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
