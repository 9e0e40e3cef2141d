#pragma once

#include "io/codecs/tiff/tiff_handle.h"

namespace texelview::io {

struct TiffPages {
    /// Where each page's directory lies; never empty.
    std::vector<toff_t> offsets;
    /// A directory, or the value of a tag, runs past the end of the file.
    bool areCutShort = false;
    /// See Header.
    QStringList unreadParts;
};

/// Thumbnails, pyramid levels and masks are not pages. With `salvage`, a broken directory only ends the list.
TiffPages findPages(TiffHandle& tiff, bool salvage);

/// Whether any directory holds what a camera's sensor gave. The others are then only previews of it.
bool holdsSensorData(const InputFile& source);

} // namespace texelview::io
