#include "io/metadata/output_metadata.h"

#include "base/messages.h"
#include "io/metadata/calibration.h"
#include "io/metadata/carriers.h"
#include "io/metadata/exif.h"
#include "io/metadata/geo_tags.h"

#include <QMap>
#include <QStringDecoder>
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

ExifDirectory sifted(const Exif& exif, ExifDirectory Exif::*part, ExifIfd directory, Sieve& sieve) {
    ExifDirectory kept;
    for (ExifEntry entry : exif.*part) {
        const QString name = nameOf(entry.tag, directory);
        const Field field = directory == EXIF_IFD_GPS ? Field{FieldKind::Location} : exifField(name);
        // Windows writes its keywords in UTF-16.
        const QByteArray bytes =
            field.kind == FieldKind::Keyword
                ? QString(QStringDecoder(QStringDecoder::Utf16LE)(entry.value)).remove(QChar(0)).toUtf8()
                : entry.stored(exif.isBigEndian);
        if (!sieve.keeps(field, bytes))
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

void swapTags(ExifDirectory& directory, std::uint16_t one, std::uint16_t other) {
    for (ExifEntry& entry : directory)
        entry.tag = entry.tag == one ? other : entry.tag == other ? one : entry.tag;
}

QByteArray siftedExif(const QByteArray& block, Sieve& sieve, texel::Size size, int orientation) {
    const Exif given = Exif::parse(block);
    Exif exif{sifted(given, &Exif::main, EXIF_IFD_0, sieve),
              sifted(given, &Exif::camera, EXIF_IFD_EXIF, sieve),
              sifted(given, &Exif::interoperability, EXIF_IFD_INTEROPERABILITY, sieve),
              sifted(given, &Exif::gps, EXIF_IFD_GPS, sieve),
              given.makerNote ? siftedMakerNote(*given.makerNote, block, sieve) : std::nullopt,
              given.isBigEndian};
    const auto hadTag = [](const ExifDirectory& directory, int tag) {
        return entryIn(directory, tag).count > 0;
    };
    if (!exif.camera.empty() && hadTag(given.camera, EXIF_TAG_PIXEL_X_DIMENSION)) {
        exif.camera.push_back(ExifEntry::ofNumber(EXIF_TAG_PIXEL_X_DIMENSION, size.width));
        exif.camera.push_back(ExifEntry::ofNumber(EXIF_TAG_PIXEL_Y_DIMENSION, size.height));
    }
    const texel::Size onItsSide{int(entryIn(given.camera, EXIF_TAG_PIXEL_Y_DIMENSION).number()),
                                int(entryIn(given.camera, EXIF_TAG_PIXEL_X_DIMENSION).number())};
    if (size == onItsSide && size.width != size.height) {
        swapTags(exif.main, EXIF_TAG_X_RESOLUTION, EXIF_TAG_Y_RESOLUTION);
        swapTags(exif.camera, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION);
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
    constexpr qsizetype headerBytes = 128, ownBytes = 12, idAt = 84, idBytes = 16;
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
    for (qsizetype i = 0, at = headerBytes + 4; i < count; ++i, at += ownBytes) {
        const QByteArray name = profile.mid(at, 4), value = profile.mid(numberAt(at + 4), numberAt(at + 8));
        if (colorTags.contains(name) || sieve.keeps({FieldKind::Unknown}, value))
            tags.emplaceBack(name, value);
    }
    if (tags.size() == count)
        return profile;
    QByteArray table = number(tags.size()), values;
    for (const auto& [name, value] : tags) {
        table +=
            name + number(headerBytes + 4 + ownBytes * tags.size() + values.size()) + number(value.size());
        values += value + QByteArray(-value.size() & 3, 0);
    }
    QByteArray whole =
        profile.left(headerBytes).replace(idAt, idBytes, QByteArray(idBytes, 0)) + table + values;
    return whole.replace(0, 4, number(whole.size()));
}

} // namespace

OutputMetadata metadataForOutput(const Metadata& input, const WriteOptions& options, texel::Size size,
                                 int orientation) {
    const KeptMetadata kept = options.metadata.value_or(KeptMetadata::Public);
    Sieve sieve(kept, input.changes);
    const std::optional<QByteArray> xmp = siftedXmp(input.xmp, sieve);
    if (options.replacesInput && kept == KeptMetadata::All && (!xmp || input.hasExtendedXmp))
        throw texel::Error("replacing it would lose XMP that cannot be read; write to another file, or give "
                           "--strip-location");
    if (!xmp)
        sieve.lose(Text::tr("XMP that is damaged"));
    if (input.hasUnreadFields && kept == KeptMetadata::All)
        sieve.lose(Text::tr("other programs' own data, such as paths or content credentials"));

    Metadata output{.iccProfile = siftedProfile(input.iccProfile, sieve),
                    .xmp = xmp.value_or(QByteArray()),
                    .dotsPerInch = input.dotsPerInch,
                    .texts = siftedTexts(input.texts, sieve),
                    .iptc = siftedIptc(input.iptc, sieve),
                    .geoTags = siftedGeoTags(input.geoTags, sieve),
                    .exrAttributes = siftedAttributes(input.exrAttributes, sieve),
                    .displayWindow = input.displayWindow,
                    .pixelAspect = input.pixelAspect,
                    .exrPart = input.exrPart,
                    .exrPrefix = input.exrPrefix,
                    .calibration = input.calibration ? std::optional(siftedCalibration(*input.calibration,
                                                                                       kept, input.changes))
                                                     : std::nullopt,
                    .axes = input.axes,
                    .axesOrigin = input.axesOrigin,
                    .milliseconds = input.milliseconds,
                    .plays = input.plays,
                    .palette = input.palette,
                    .indices = input.indices,
                    .isBoolean = input.isBoolean,
                    .hasHeaderFields = input.hasHeaderFields && kept != KeptMetadata::None};
    if (sieve.knowsPrivateNames()) {
        output.xmp = siftedXmp(input.xmp, sieve).value_or(QByteArray());
        output.iptc = siftedIptc(input.iptc, sieve);
        output.texts = siftedTexts(input.texts, sieve);
        output.exrAttributes = siftedAttributes(input.exrAttributes, sieve);
    }
    output.exif = siftedExif(bareExif(input.exif), sieve, size, orientation);
    return {std::move(output), {sieve.remarks(), sieve.withheld()}};
}

QByteArray exifWithCredits(const QByteArray& block, const QByteArray& iptc,
                           const QList<std::pair<QString, QString>>& texts) {
    constexpr int byLine = 80, copyrightNotice = 116;
    Exif exif = Exif::parse(block);
    const std::size_t before = exif.main.size();
    for (const auto& [tag, record, key] : {std::tuple{EXIF_TAG_ARTIST, byLine, "Author"},
                                           {EXIF_TAG_COPYRIGHT, copyrightNotice, "Copyright"}}) {
        const auto text = std::ranges::find(texts, key, &std::pair<QString, QString>::first);
        const QByteArray value = text == texts.end() ? iptcValue(iptc, record) : text->second.toUtf8();
        if (!value.isEmpty() && entryIn(exif.main, tag).count == 0)
            exif.main.push_back(
                {std::uint16_t(tag), ExifEntry::textType, std::uint32_t(value.size() + 1), value + '\0'});
    }
    return exif.main.size() == before ? block : exif.serialize();
}

} // namespace texelview::io
