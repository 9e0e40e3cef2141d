#include "io/metadata/output_metadata.h"

#include "io/metadata/exif.h"
#include "io/metadata/geo_tags.h"
#include "io/metadata/iptc.h"
#include "io/metadata/maker_note.h"
#include "io/metadata/xmp.h"
#include "io/support/words.h"

#include <QMap>
#include <QtEndian>

#include <libexif/exif-tag.h>

namespace texelview::io {
namespace {

QString nameOf(int tag, ExifIfd directory) {
    // Those that libexif does not name.
    static const QMap<int, QString> others{
        {0x0144, "StripOffsets"},       {0x0145, "StripByteCounts"}, {0x4746, "Rating"},
        {0x4749, "RatingPercent"},      {0x935c, "ImageResources"},  {0xa436, "ImageTitle"},
        {0xa437, "Photographer"},       {0xa438, "ImageEditor"},     {0xa439, "CameraFirmware"},
        {0xc62f, "CameraSerialNumber"}, {0xc634, "MakerNote"}};
    // Writers put tags in the wrong one of these two.
    for (const ExifIfd each : {directory, EXIF_IFD_0, EXIF_IFD_EXIF})
        if (const char* name = exif_tag_get_name_in_ifd(ExifTag(tag), each))
            return name;
    return others.value(tag);
}

ExifDirectory sifted(const ExifDirectory& entries, ExifIfd directory, Sieve& sieve) {
    ExifDirectory kept;
    for (ExifEntry entry : entries) {
        const QString name = nameOf(entry.tag, directory);
        if (!sieve.keeps(directory == EXIF_IFD_GPS ? Field{FieldKind::Location} : exifField(name),
                         entry.value))
            continue;
        if (const QByteArray value = sieve.cleaned(name, entry.value); value != entry.value) {
            if (value.isEmpty() || entry.type != ExifEntry::textType)
                continue;
            entry.value = value + '\0';
            entry.count = std::uint32_t(entry.value.size());
        }
        kept.push_back(std::move(entry));
    }
    return kept;
}

QByteArray siftedExif(const QByteArray& block, Sieve& sieve, texel::Size size, int orientation) {
    const Exif given = Exif::parse(bareExif(block));
    Exif exif{sifted(given.main, EXIF_IFD_0, sieve),
              sifted(given.camera, EXIF_IFD_EXIF, sieve),
              sifted(given.interoperability, EXIF_IFD_INTEROPERABILITY, sieve),
              sifted(given.gps, EXIF_IFD_GPS, sieve),
              given.makerNote ? siftedMakerNote(*given.makerNote, sieve) : std::nullopt,
              given.isBigEndian};
    const auto hadTag = [](const ExifDirectory& directory, int tag) {
        return entryIn(directory, tag).count > 0;
    };
    if (!exif.camera.empty() && hadTag(given.camera, EXIF_TAG_PIXEL_X_DIMENSION)) {
        exif.camera.push_back(ExifEntry::ofNumber(EXIF_TAG_PIXEL_X_DIMENSION, size.width));
        exif.camera.push_back(ExifEntry::ofNumber(EXIF_TAG_PIXEL_Y_DIMENSION, size.height));
    }
    if (orientation != 1 || (!exif.main.empty() && hadTag(given.main, EXIF_TAG_ORIENTATION)))
        exif.main.push_back(ExifEntry::ofNumber(EXIF_TAG_ORIENTATION, orientation, ExifEntry::shortType));
    return exif.serialize();
}

QList<std::pair<QString, QString>> siftedTexts(const QList<std::pair<QString, QString>>& texts,
                                               Sieve& sieve) {
    QList<std::pair<QString, QString>> kept;
    for (const auto& [key, text] : texts) {
        // PNG's text is Latin-1, and so may be any bytes.
        const bool isLatin1 = QString::fromLatin1(text.toLatin1()) == text;
        const QByteArray value = isLatin1 ? text.toLatin1() : QByteArray::fromStdString(losslessBytes(text));
        if (!sieve.keeps(namedField(key), value, true))
            continue;
        if (const QByteArray cleaned = sieve.cleaned(key, value); cleaned == value)
            kept.emplaceBack(key, text);
        else if (!cleaned.isEmpty())
            kept.emplaceBack(key, losslessText(cleaned.toStdString()));
    }
    return kept;
}

std::vector<ExrAttribute> siftedAttributes(const std::vector<ExrAttribute>& attributes, Sieve& sieve) {
    std::vector<ExrAttribute> kept;
    for (const auto& [name, type, value] : attributes) {
        const bool isText = type == "string";
        if (type != "preview" && sieve.keeps(namedField(name), value, isText))
            kept.push_back({name, type, isText ? sieve.cleaned(name, value) : value});
    }
    return kept;
}

/// A display's profile may hold its serial number, and a private tag anything. Most come back as they are.
QByteArray siftedProfile(const QByteArray& profile, Sieve& sieve) {
    static const QByteArrayList colorTags =
        QByteArray(
            "desc dscm cprt wtpt bkpt rXYZ gXYZ bXYZ rTRC gTRC bTRC kTRC chad chrm cicp lumi meas tech "
            "view vued dmnd dmdd A2B0 A2B1 A2B2 B2A0 B2A1 B2A2 D2B0 D2B1 D2B2 D2B3 B2D0 B2D1 B2D2 B2D3 "
            "gamt pre0 pre1 pre2 rig0 rig2 ciis clro clrt clot targ arts aarg aagg aabg")
            .split(' ');
    constexpr qsizetype headerBytes = 128, entryBytes = 12, idAt = 84, idBytes = 16;
    const auto numberAt = [&](qsizetype at) {
        return qFromBigEndian<quint32>(profile.mid(at, 4).leftJustified(4, 0).constData());
    };
    const auto number = [](qsizetype value) {
        const quint32 swapped = qToBigEndian(quint32(value));
        return copyOf(&swapped, 4);
    };
    // The most that Little CMS reads.
    const qsizetype count = std::min(numberAt(headerBytes), 100U);
    QList<std::pair<QByteArray, QByteArray>> tags;
    for (qsizetype i = 0, at = headerBytes + 4; i < count; ++i, at += entryBytes) {
        const QByteArray name = profile.mid(at, 4), value = profile.mid(numberAt(at + 4), numberAt(at + 8));
        if (colorTags.contains(name) || sieve.keeps({FieldKind::Unknown}, value))
            tags.emplaceBack(name, value);
    }
    if (tags.size() == count)
        return profile;
    QByteArray table = number(tags.size()), values;
    for (const auto& [name, value] : tags) {
        table +=
            name + number(headerBytes + 4 + entryBytes * tags.size() + values.size()) + number(value.size());
        values += value + QByteArray(-value.size() & 3, 0);
    }
    QByteArray whole =
        profile.left(headerBytes).replace(idAt, idBytes, QByteArray(idBytes, 0)) + table + values;
    return whole.replace(0, 4, number(whole.size()));
}

} // namespace

OutputMetadata metadataForOutput(const Metadata& input, KeptMetadata kept, texel::Size size,
                                 int orientation) {
    Sieve sieve(kept, input.changes);
    Metadata output{.iccProfile = siftedProfile(input.iccProfile, sieve),
                    .exif = siftedExif(input.exif, sieve, size, orientation),
                    .xmp = siftedXmp(input.xmp, sieve),
                    .dotsPerInch = input.dotsPerInch,
                    .texts = siftedTexts(input.texts, sieve),
                    .iptc = siftedIptc(input.iptc, sieve),
                    .geoTags = siftedGeoTags(input.geoTags, sieve),
                    .exrAttributes = siftedAttributes(input.exrAttributes, sieve),
                    .displayWindow = input.displayWindow,
                    .pixelAspect = input.pixelAspect,
                    .isBoolean = input.isBoolean,
                    .hasHeaderFields = input.hasHeaderFields && kept != KeptMetadata::None};
    if (sieve.knowsPrivateNames()) {
        output.xmp = siftedXmp(output.xmp, sieve);
        output.iptc = siftedIptc(output.iptc, sieve);
    }
    if (input.hasUnreadFields && kept == KeptMetadata::All)
        sieve.lose(Remark::tr("other programs' own data, such as paths or content credentials"));
    return {std::move(output), {sieve.remarks(), sieve.withheld()}};
}

} // namespace texelview::io
