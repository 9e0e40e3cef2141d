#pragma once

#include "io/metadata/directories.h"
#include "io/metadata/sieve.h"

// Besides Exif, the forms in which metadata travels.
namespace texelview::io {

/// A new packet of the properties that the sieve keeps; without bytes if there are none. Empty if it cannot
/// be read.
std::optional<QByteArray> siftedXmp(const QByteArray& packet, Sieve& sieve);

// IPTC's records, and the resources of Photoshop's that they travel in.

/// Takes the IPTC records, and notes whether work such as a clipping path is left.
void readPhotoshopResources(const QByteArray& resources, Metadata& metadata);
/// Resources that hold only these records.
QByteArray photoshopResourcesOf(const QByteArray& iptc);

/// Of the first record about the picture that has this number.
QByteArray iptcValue(const QByteArray& iptc, int number);
QByteArray siftedIptc(const QByteArray& iptc, Sieve& sieve);

/// The note as an output may hold it, and with the `offset` that Exif::makerNote asks for. One that may show
/// a picture is written anew from its other entries; it is left out if its layout is not known.
std::optional<ExifEntry> siftedMakerNote(ExifEntry note, const QByteArray& block, Sieve& sieve);

/// Whether an image file lies anywhere in the bytes: as it is, or written in base64 or hex.
bool holdsPicture(const QByteArray& bytes);

/// Whether they hold enough that is not plain text for a picture in an encoding that we cannot tell.
bool hasRoomForPicture(const QByteArray& bytes);

} // namespace texelview::io
