#pragma once

#include "io/metadata/directories.h"
#include "io/metadata/sieve.h"

namespace texelview::io {

/// The note as an output may hold it, and with the `offset` that Exif::makerNote asks for. One that may show
/// a picture is written anew from its other entries; it is left out if its layout is not known.
std::optional<ExifEntry> siftedMakerNote(ExifEntry note, const QByteArray& block, Sieve& sieve);

} // namespace texelview::io
