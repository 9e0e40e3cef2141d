#pragma once

#include "io/codecs/tiff/tiff_handle.h"
#include <QColor>

namespace texelview::io {

struct TiffPage {
    /// Where its directory lies, and that of its mask, or 0.
    toff_t offset = 0;
    toff_t mask = 0;
    /// ImageJ, tifffile, MetaMorph and SGI may keep many planes behind one directory.
    int planes = 1;
};

struct TiffPages {
    /// Never empty.
    std::vector<TiffPage> all;
    /// The first page's, if it says what the pages are; see Calibration.
    QByteArray description;
    QList<QColor> channelColors;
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
