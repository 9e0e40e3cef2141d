#include "io/metadata/location.h"

#include "io/metadata/exif.h"
#include "io/metadata/geo_tags.h"
#include "io/metadata/xmp.h"

#include <QtEndian>

#include <algorithm>

namespace texelview::io {
namespace {

/// Each record is a mark, two numbers, a length and its bytes. One too long for that form ends the copy.
QByteArray iptcWithoutPlaces(const QByteArray& iptc) {
    // The content's location code and name; the city, the place in it, the province, and the country's code
    // and name.
    constexpr std::array places{26, 27, 90, 92, 95, 100, 101};
    QByteArray kept;
    for (qsizetype at = 0; at + 5 <= iptc.size() && iptc[at] == 0x1c && iptc[at + 3] >= 0;) {
        const qsizetype size = 5 + qFromBigEndian<quint16>(iptc.constData() + at + 3);
        if (iptc[at + 1] != 2 || std::ranges::count(places, iptc[at + 2]) == 0)
            kept += iptc.mid(at, size);
        at += size;
    }
    return kept;
}

} // namespace

Metadata withoutLocation(Metadata metadata) {
    metadata.exif = exifWithoutLocation(bareExif(metadata.exif));
    metadata.xmp = xmpWithoutLocation(metadata.xmp);
    metadata.iptc = iptcWithoutPlaces(metadata.iptc);
    dropGeoreferencing(metadata);
    std::erase_if(metadata.exrAttributes, [](const ExrAttribute& each) {
        return each.name == "latitude" || each.name == "longitude" || each.name == "altitude" ||
               each.name.contains("GPS");
    });
    // ImageMagick copies Exif's and XMP's fields, and whole blocks of them, into PNG's text.
    metadata.texts.removeIf(
        [](const auto& text) { return text.first.startsWith("Raw profile") || namesAPlace(text.first); });
    return metadata;
}

} // namespace texelview::io
