#pragma once

#include <QString>

// What is known of each field of metadata, in whichever format it is kept.
namespace texelview::io {

enum class FieldKind {
    /// Says what the pixels are.
    Pixels,
    Public,
    /// Public, unless it repeats a private name.
    Keyword,
    Georeferencing,
    // The private kinds.
    Location,
    Identifier,
    Owner,
    People,
    MakerNote,
    Unknown,
    /// Of the input's own storage: its layout, its previews, and what is attached to it.
    OfThisFile,
};

/// What must stay as it was for a field to stay true.
enum class Needs {
    Nothing,
    ColorSpace,
    /// The size of a pixel.
    Scale,
    /// The whole picture, the same way up, at any size.
    Framing,
    /// Each pixel in its place.
    Places,
};

struct Field {
    FieldKind kind = FieldKind::Unknown;
    Needs needs = Needs::Nothing;

    bool isKnownAndOpen() const { return kind <= FieldKind::Georeferencing; }
};

/// By the name that Exif gives it, which XMP, GDAL, ImageMagick and OpenImageIO use too.
Field exifField(const QString& name);
/// A PNG keyword, an OpenEXR attribute or an item of GDAL's.
Field namedField(const QString& name);
Field xmpField(const QString& space, const QString& name);
/// Within a structure that is public.
Field xmpMember(const QString& name);
Field iptcField(int record, int number);

} // namespace texelview::io
