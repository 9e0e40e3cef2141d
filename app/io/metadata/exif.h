#pragma once

#include "io/files/input_file.h"
#include "io/image_file.h"

#include <vector>

// An Exif block is a TIFF structure, and starts here with its byte-order mark.
namespace texelview::io {

/// The block without whatever its container puts in front; empty if it is not Exif.
QByteArray bareExif(const QByteArray& wrapped);

/// 1 to 8; 1 where the block does not say.
int exifOrientation(const QByteArray& exif);

/// Of any TIFF structure; empty if the tag is missing.
QByteArray firstDirectoryValue(const QByteArray& block, int tag);

/// Cameras say so in place of embedding the profile.
bool declaresAdobeRgb(const QByteArray& exif);

std::optional<QSizeF> exifDotsPerInch(const QByteArray& exif);

/// Makes Exif and XMP describe an upright image of this size, and erases the thumbnail, which would
/// show what a crop has removed. Exif is edited in place, as maker notes do not survive a move.
void describeUpright(Metadata& metadata, texel::Size size);

/// With the GPS directory and its values overwritten, and nothing else moved.
QByteArray exifWithoutLocation(QByteArray exif);

QList<std::pair<QString, QString>> exifFields(const QByteArray& exif);

struct ExifEntry {
    std::uint16_t tag = 0;
    std::uint16_t type = 0;
    std::uint32_t count = 0;
    /// Little-endian.
    QByteArray value;
    /// Where the value was found.
    std::int64_t offset = 0;
};
using ExifDirectory = std::vector<ExifEntry>;

/// What can move between a block and a TIFF file: no layout of pixels, and nothing that holds offsets.
struct PortableExif {
    /// Make, model, artist and the like: all text.
    ExifDirectory main;
    ExifDirectory camera;
    ExifDirectory gps;
};
PortableExif portableExif(const QByteArray& exif);

/// The little-endian bytes of a directory that will lie at this even offset.
QByteArray serializeDirectory(const ExifDirectory& directory, std::int64_t offset);

/// A block made from one page of a TIFF file; empty if that has nothing to tell.
QByteArray exifOfTiff(const InputFile& source, std::int64_t directoryOffset);

/// Of a TIFF file that is not BigTIFF: its first few directories, and those below the first.
std::vector<ExifDirectory> leadingDirectories(const InputFile& source);

} // namespace texelview::io
