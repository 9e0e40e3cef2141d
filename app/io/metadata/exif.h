#pragma once

#include "io/image/description.h"
#include "io/metadata/directories.h"

// An Exif block is a TIFF structure, and starts here with its byte-order mark.
namespace texelview::io {

/// What a block says of its picture. The thumbnail's directory is never read, and none points to another.
struct Exif {
    ExifDirectory main;
    ExifDirectory camera;
    ExifDirectory interoperability;
    ExifDirectory gps;
    /// Most hold offsets into the block, so one is written at its `offset`; or anywhere, if that is 0.
    std::optional<ExifEntry> makerNote;
    bool isBigEndian = false;

    static Exif parse(const QByteArray& block);
    /// Empty if it has no entries.
    QByteArray serialize() const;
    /// What a TIFF file takes among its own tags: of the main directory only the make, the artist and the
    /// like, and nothing that holds offsets.
    Exif forTiff() const;
};

/// The block without whatever its container puts in front; empty if it is not Exif.
QByteArray bareExif(const QByteArray& wrapped);

/// 1 to 8; 1 where the block does not say.
int exifOrientation(const QByteArray& exif);

/// Cameras say so in place of embedding the profile.
bool declaresAdobeRgb(const QByteArray& exif);

std::optional<QSizeF> exifDotsPerInch(const QByteArray& exif);

QList<std::pair<QString, QString>> exifFields(const QByteArray& exif);

/// A block made from one page of a TIFF file; empty if that has nothing to tell.
QByteArray exifOfTiff(const InputFile& source, std::int64_t directoryOffset);

} // namespace texelview::io
