#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/tiff/tiff_handle.h"

// The tags of a page that say nothing of how its pixels are stored, Exif aside.
namespace texelview::io {

/// The header must already describe the samples.
void readTags(const TiffHandle& tiff, const QByteArray& description, Header& header);

/// The bright end of each channel's table; invalid where that is no hue.
QList<QColor> imageJColors(const TiffHandle& tiff);

/// One that libtiff does not know.
void writeOwnTag(const TiffHandle& tiff, const TiffTag& tag);
void writeTags(const TiffHandle& tiff, const Metadata& metadata);

} // namespace texelview::io
