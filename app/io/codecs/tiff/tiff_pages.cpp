#include "io/codecs/tiff/tiff_pages.h"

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

} // namespace texelview::io
