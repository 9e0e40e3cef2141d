#include "io/metadata/exif.h"

#include "io/support/owned.h"

#include <QCoreApplication>
#include <QtEndian>

#include <libexif/exif-data.h>

#include <algorithm>
#include <cmath>

namespace texelview::io {
namespace {

constexpr QByteArrayView littleEndianMark("II*\0", 4), bigEndianMark("MM\0*", 4);

Exif exifAt(const DirectoryReader& reader, std::int64_t offset) {
    Exif exif{.main = reader.directory(offset), .isBigEndian = reader.isBigEndian()};
    exif.camera = reader.directory(entryIn(exif.main, EXIF_TAG_EXIF_IFD_POINTER).number());
    exif.gps = reader.directory(entryIn(exif.main, EXIF_TAG_GPS_INFO_IFD_POINTER).number());
    exif.interoperability =
        reader.directory(entryIn(exif.camera, EXIF_TAG_INTEROPERABILITY_IFD_POINTER).number());
    if (ExifEntry note = entryIn(exif.camera, EXIF_TAG_MAKER_NOTE); note.value.size() > 4)
        exif.makerNote = std::move(note);
    for (ExifDirectory* directory : {&exif.main, &exif.camera, &exif.interoperability, &exif.gps})
        std::erase_if(*directory, [](const ExifEntry& entry) {
            constexpr std::array pointers{EXIF_TAG_EXIF_IFD_POINTER, EXIF_TAG_GPS_INFO_IFD_POINTER,
                                          EXIF_TAG_INTEROPERABILITY_IFD_POINTER, EXIF_TAG_MAKER_NOTE};
            return entry.type == ExifEntry::directoryType || std::ranges::count(pointers, entry.tag) > 0;
        });
    return exif;
}

double fractionIn(const ExifEntry& entry, int index) {
    const QByteArray value = entry.value.mid(8 * index).leftJustified(8, 0);
    return qFromLittleEndian<quint32>(value.constData()) /
           std::max<double>(qFromLittleEndian<quint32>(value.constData() + 4), 1);
}

/// "48.85840° N" and "2.29450° E"; empty without both.
QStringList locationIn(const QByteArray& exif) {
    const ExifDirectory gps = Exif::parse(exif).gps;
    QStringList parts;
    for (const int tag : {EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LONGITUDE}) {
        const ExifEntry angle = entryIn(gps, tag);
        if (angle.type != EXIF_FORMAT_RATIONAL || angle.count != 3)
            return {};
        const double degrees = fractionIn(angle, 0) + fractionIn(angle, 1) / 60 + fractionIn(angle, 2) / 3600;
        // The tag before holds the side: N or S, E or W.
        parts << QString("%1° %2").arg(degrees, 0, 'f', 5).arg(QChar(uchar(entryIn(gps, tag - 1).number())));
    }
    return parts;
}

} // namespace

Exif Exif::parse(const QByteArray& block) {
    const DirectoryReader reader(block);
    return exifAt(reader, reader.first());
}

QByteArray Exif::serialize() const {
    struct Section {
        ExifDirectory entries;
        /// The part that points to this one, and with which tag.
        int parent = 0;
        int pointer = 0;
        const ExifEntry* note = nullptr;
        std::int64_t offset = 0;
    };
    std::optional<ExifEntry> note = makerNote;
    std::array parts{Section{main}, Section{camera, 0, EXIF_TAG_EXIF_IFD_POINTER, note ? &*note : nullptr},
                     Section{interoperability, 1, EXIF_TAG_INTEROPERABILITY_IFD_POINTER},
                     Section{gps, 0, EXIF_TAG_GPS_INFO_IFD_POINTER}};
    const auto isEmpty = [](const Section& part) { return part.entries.empty() && !part.note; };
    for (const int i : {3, 2, 1})
        if (!isEmpty(parts[i]))
            parts[parts[i].parent].entries.push_back(ExifEntry::ofNumber(parts[i].pointer, 0));
    if (isEmpty(parts[0]))
        return {};

    const std::int64_t noteStart = note ? note->offset : 0;
    const std::int64_t noteEnd = noteStart > 0 ? (noteStart + note->value.size() + 1) / 2 * 2 : 0;
    std::int64_t end = 8;
    for (Section& part : parts) {
        if (isEmpty(part))
            continue;
        const qsizetype size = serializeDirectory(part.entries, 0, isBigEndian, part.note).size();
        part.offset = end < noteEnd && end + size > noteStart ? noteEnd : end;
        end = part.offset + size;
        if (part.pointer != 0)
            *std::ranges::find(parts[part.parent].entries, part.pointer, &ExifEntry::tag) =
                ExifEntry::ofNumber(part.pointer, std::uint32_t(part.offset));
    }

    QByteArray block = (isBigEndian ? bigEndianMark : littleEndianMark).toByteArray() + QByteArray(4, 0);
    if (isBigEndian)
        qToBigEndian(quint32(parts[0].offset), block.data() + 4);
    else
        qToLittleEndian(quint32(parts[0].offset), block.data() + 4);
    const auto put = [&](std::int64_t offset, const QByteArray& bytes) {
        block = block.leftJustified(offset + bytes.size(), 0).replace(offset, bytes.size(), bytes);
    };
    if (note) {
        note->offset = noteStart > 0 ? noteStart : end;
        put(note->offset, note->value);
    }
    for (const Section& part : parts)
        if (!isEmpty(part))
            put(part.offset, serializeDirectory(part.entries, part.offset, isBigEndian, part.note));
    return block;
}

Exif Exif::forTiff() const {
    Exif portable{.main = main, .camera = camera, .gps = gps};
    std::erase_if(portable.main, [](const ExifEntry& entry) {
        constexpr int pageName = 0x11d, hostComputer = 0x13c, rating = 0x4746, ratingPercent = 0x4749;
        constexpr std::array<int, 10> texts{EXIF_TAG_DOCUMENT_NAME,
                                            EXIF_TAG_IMAGE_DESCRIPTION,
                                            EXIF_TAG_MAKE,
                                            EXIF_TAG_MODEL,
                                            pageName,
                                            EXIF_TAG_SOFTWARE,
                                            EXIF_TAG_DATE_TIME,
                                            EXIF_TAG_ARTIST,
                                            hostComputer,
                                            EXIF_TAG_COPYRIGHT};
        const bool isWindows = entry.tag == rating || entry.tag == ratingPercent ||
                               (entry.tag >= EXIF_TAG_XP_TITLE && entry.tag <= EXIF_TAG_XP_SUBJECT);
        return entry.type == EXIF_FORMAT_ASCII ? std::ranges::count(texts, entry.tag) == 0 : !isWindows;
    });
    return portable;
}

QByteArray bareExif(const QByteArray& wrapped) {
    for (qsizetype start = 0; start < std::min<qsizetype>(wrapped.size(), 32); ++start)
        if (const auto rest = QByteArrayView(wrapped).sliced(start);
            rest.startsWith(littleEndianMark) || rest.startsWith(bigEndianMark))
            return rest.toByteArray();
    return {};
}

int exifOrientation(const QByteArray& exif) {
    const auto value = entryIn(Exif::parse(exif).main, EXIF_TAG_ORIENTATION).number();
    return value >= 1 && value <= 8 ? int(value) : 1;
}

bool declaresAdobeRgb(const QByteArray& exif) {
    const Exif parsed = Exif::parse(exif);
    // 1 is sRGB. The standard has no 2, but some cameras write it.
    const auto space = entryIn(parsed.camera, EXIF_TAG_COLOR_SPACE).number();
    const auto index = entryIn(parsed.interoperability, EXIF_TAG_INTEROPERABILITY_INDEX).number();
    return space == 2 || (space != 1 && index == qFromLittleEndian<quint32>("R03"));
}

std::optional<QSizeF> exifDotsPerInch(const QByteArray& exif) {
    const ExifDirectory main = Exif::parse(exif).main;
    const QSizeF dots(fractionIn(entryIn(main, EXIF_TAG_X_RESOLUTION), 0),
                      fractionIn(entryIn(main, EXIF_TAG_Y_RESOLUTION), 0));
    const auto unit = entryIn(main, EXIF_TAG_RESOLUTION_UNIT).number();
    return dots.isEmpty() || unit == 1 ? std::nullopt : std::optional(dots * (unit == 3 ? 2.54 : 1));
}

QList<std::pair<QString, QString>> exifFields(const QByteArray& exif) {
    constexpr std::pair<ExifTag, const char*> shown[] = {
        {EXIF_TAG_MAKE, QT_TRANSLATE_NOOP("Exif", "Make")},
        {EXIF_TAG_MODEL, QT_TRANSLATE_NOOP("Exif", "Camera")},
        {EXIF_TAG_LENS_MODEL, QT_TRANSLATE_NOOP("Exif", "Lens")},
        {EXIF_TAG_DATE_TIME_ORIGINAL, QT_TRANSLATE_NOOP("Exif", "Taken")},
        {EXIF_TAG_EXPOSURE_TIME, QT_TRANSLATE_NOOP("Exif", "Exposure")},
        {EXIF_TAG_FNUMBER, QT_TRANSLATE_NOOP("Exif", "Aperture")},
        {EXIF_TAG_ISO_SPEED_RATINGS, QT_TRANSLATE_NOOP("Exif", "ISO")},
        {EXIF_TAG_FOCAL_LENGTH, QT_TRANSLATE_NOOP("Exif", "Focal length")},
        {EXIF_TAG_EXPOSURE_BIAS_VALUE, QT_TRANSLATE_NOOP("Exif", "Exposure bias")},
        {EXIF_TAG_FLASH, QT_TRANSLATE_NOOP("Exif", "Flash")},
        {EXIF_TAG_IMAGE_DESCRIPTION, QT_TRANSLATE_NOOP("Exif", "Description")},
        {EXIF_TAG_ARTIST, QT_TRANSLATE_NOOP("Exif", "Artist")},
        {EXIF_TAG_COPYRIGHT, QT_TRANSLATE_NOOP("Exif", "Copyright")},
        {EXIF_TAG_SOFTWARE, QT_TRANSLATE_NOOP("Exif", "Software")},
    };
    if (exif.isEmpty())
        return {};
    const Owned<ExifData, exif_data_unref> data(allocated(exif_data_new()));
    // Otherwise libexif invents the entries that the standard requires.
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    const QByteArray marked = QByteArray("Exif\0\0", 6) + exif;
    exif_data_load_data(data.get(), bytesOf(marked), unsigned(marked.size()));
    QList<std::pair<QString, QString>> fields;
    for (const auto& [tag, name] : shown) {
        auto* entry = exif_content_get_entry(data->ifd[EXIF_IFD_EXIF], tag);
        entry = entry ? entry : exif_content_get_entry(data->ifd[EXIF_IFD_0], tag);
        if (!entry)
            continue;
        std::array<char, 256> text{};
        const QByteArray value = entry->format == EXIF_FORMAT_ASCII
                                     ? copyOf(entry->data, entry->size).replace('\0', ' ')
                                     : QByteArray(exif_entry_get_value(entry, text.data(), text.size()));
        if (const QString line = QString::fromUtf8(value).simplified(); !line.isEmpty())
            fields.emplaceBack(QCoreApplication::translate("Exif", name), line);
    }
    if (const QStringList place = locationIn(exif); !place.isEmpty()) {
        fields.emplaceBack(QCoreApplication::translate("Exif", "Latitude"), place[0]);
        fields.emplaceBack(QCoreApplication::translate("Exif", "Longitude"), place[1]);
    }
    return fields;
}

QByteArray exifOfTiff(const InputFile& source, std::int64_t directoryOffset) {
    Exif exif = exifAt(DirectoryReader(source), directoryOffset).forTiff();
    // tifffile, ImageJ and OME describe the pages' layout here, which would be wrong for any other file.
    std::erase_if(exif.main, [](const ExifEntry& entry) {
        const auto starts = [&](const char* text) { return entry.value.startsWith(text); };
        return entry.tag == EXIF_TAG_IMAGE_DESCRIPTION &&
               std::ranges::any_of(std::array{"{\"shape\"", "ImageJ=", "<?xml", "<OME"}, starts);
    });
    return exif.serialize();
}

} // namespace texelview::io
