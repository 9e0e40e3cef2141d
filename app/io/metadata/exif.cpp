#include "io/metadata/exif.h"

#include "io/support/owned.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QtEndian>

#include <libexif/exif-data.h>

#include <algorithm>
#include <cmath>

namespace texelview::io {
namespace {

constexpr int entryBytes = 12;
constexpr QByteArrayView littleEndianMark("II*\0", 4), bigEndianMark("MM\0*", 4);

template <typename Value>
QByteArray littleEndian(Value value) {
    value = qToLittleEndian(value);
    return copyOf(&value, sizeof value);
}

std::uint32_t numberOf(const ExifEntry& entry) {
    return qFromLittleEndian<quint32>(entry.value.leftJustified(4, 0).constData());
}

/// 0 where the tag is missing.
std::uint32_t numberIn(const ExifDirectory& directory, int tag) {
    const auto found = std::ranges::find(directory, tag, &ExifEntry::tag);
    return found == directory.end() ? 0 : numberOf(*found);
}

/// Walks directories, passing over whatever is out of bounds: bad metadata does not spoil an image.
class Structure {
public:
    /// Gives fewer bytes than asked for beyond the end.
    using Read = std::function<QByteArray(std::int64_t offset, std::int64_t count)>;

    explicit Structure(Read read) : read_(std::move(read)), bigEndian_(read_(0, 1) == "M") {}
    explicit Structure(const QByteArray& block)
        : Structure([block](std::int64_t offset, std::int64_t count) { return block.mid(offset, count); }) {}

    explicit Structure(const InputFile& source)
        : Structure([&source](std::int64_t offset, std::int64_t count) {
              return offset + count <= source.size() ? source.bytes(offset, count) : QByteArray();
          }) {}

    std::uint32_t number(std::int64_t offset, int size) const {
        return numberOf({.value = reordered(read_(offset, size), size)});
    }
    std::uint32_t first() const { return number(4, 4); }
    /// Where the offset of the directory that follows is kept.
    std::int64_t linkAfter(std::int64_t offset) const { return offset + 2 + entryBytes * number(offset, 2); }

    /// Between the structure's byte order and little-endian.
    QByteArray reordered(QByteArray bytes, int unit) const {
        for (qsizetype i = 0; bigEndian_ && i + unit <= bytes.size(); i += unit)
            std::reverse(bytes.begin() + i, bytes.begin() + i + unit);
        return bytes;
    }

    ExifDirectory directory(std::int64_t offset) const {
        constexpr std::array sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
        ExifDirectory entries;
        const int count = offset < 8 ? 0 : std::min(int(number(offset, 2)), 512);
        for (int i = 0; i < count; ++i) {
            const std::int64_t at = offset + 2 + entryBytes * i;
            ExifEntry entry{std::uint16_t(number(at, 2)), std::uint16_t(number(at + 2, 2)),
                            number(at + 4, 4)};
            const int size = entry.type < sizes.size() ? sizes[entry.type] : 0;
            const std::int64_t bytes = std::int64_t(size) * entry.count;
            if (bytes == 0 || bytes > 0xffff)
                continue;
            const bool isFraction = entry.type == EXIF_FORMAT_RATIONAL || entry.type == EXIF_FORMAT_SRATIONAL;
            entry.offset = bytes <= 4 ? at + 8 : number(at + 8, 4);
            entry.value = reordered(read_(entry.offset, bytes), isFraction ? 4 : size);
            if (entry.value.size() == bytes)
                entries.push_back(entry);
        }
        return entries;
    }

    PortableExif portable(std::int64_t offset) const {
        const auto main = directory(offset);
        PortableExif result{main, directory(numberIn(main, EXIF_TAG_EXIF_IFD_POINTER)),
                            directory(numberIn(main, EXIF_TAG_GPS_INFO_IFD_POINTER))};
        std::erase_if(result.main, [](const ExifEntry& entry) {
            constexpr std::array kept{EXIF_TAG_IMAGE_DESCRIPTION, EXIF_TAG_MAKE,      EXIF_TAG_MODEL,
                                      EXIF_TAG_SOFTWARE,          EXIF_TAG_DATE_TIME, EXIF_TAG_ARTIST,
                                      EXIF_TAG_COPYRIGHT};
            return entry.type != EXIF_FORMAT_ASCII || std::ranges::count(kept, entry.tag) == 0;
        });
        std::erase_if(result.camera, [](const ExifEntry& entry) {
            return entry.tag == EXIF_TAG_MAKER_NOTE || entry.tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER;
        });
        return result;
    }

private:
    Read read_;
    bool bigEndian_;
};

/// "48.85840° N" and "2.29450° E"; empty without both.
QStringList locationIn(const QByteArray& exif) {
    const ExifDirectory gps = portableExif(exif).gps;
    QStringList parts;
    for (const int tag : {EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LONGITUDE}) {
        const auto angle = std::ranges::find(gps, tag, &ExifEntry::tag);
        if (angle == gps.end() || angle->type != EXIF_FORMAT_RATIONAL || angle->count != 3)
            return {};
        const auto number = [&](int i) {
            return double(qFromLittleEndian<quint32>(angle->value.constData() + 4 * i));
        };
        double degrees = 0;
        for (const int i : {0, 1, 2})
            degrees += number(2 * i) / std::max(number(2 * i + 1), 1.0) / std::pow(60, i);
        // The tag before holds the side: N or S, E or W.
        parts << QString("%1° %2").arg(degrees, 0, 'f', 5).arg(QChar(uchar(numberIn(gps, tag - 1))));
    }
    return parts;
}

void editExif(QByteArray& exif, texel::Size size) {
    const Structure structure(exif);
    const auto set = [&](const ExifDirectory& directory, int tag, std::uint32_t value) {
        for (const auto& entry : directory)
            if (const int bytes = int(entry.value.size()); entry.tag == tag && bytes <= 4)
                exif.replace(entry.offset, bytes,
                             structure.reordered(littleEndian(value).left(bytes), bytes));
    };
    const auto erase = [&](std::int64_t offset, std::int64_t count) {
        if (offset >= 8 && offset + count <= exif.size())
            std::fill_n(exif.begin() + offset, count, 0);
    };
    const auto main = structure.directory(structure.first());
    const auto camera = structure.directory(numberIn(main, EXIF_TAG_EXIF_IFD_POINTER));
    set(main, EXIF_TAG_ORIENTATION, 1);
    set(main, EXIF_TAG_IMAGE_WIDTH, size.width);
    set(main, EXIF_TAG_IMAGE_LENGTH, size.height);
    set(camera, EXIF_TAG_PIXEL_X_DIMENSION, size.width);
    set(camera, EXIF_TAG_PIXEL_Y_DIMENSION, size.height);
    const auto link = structure.linkAfter(structure.first());
    const auto thumbnail = structure.directory(structure.number(link, 4));
    erase(numberIn(thumbnail, EXIF_TAG_JPEG_INTERCHANGE_FORMAT),
          numberIn(thumbnail, EXIF_TAG_JPEG_INTERCHANGE_FORMAT_LENGTH));
    erase(link, 4);
}

} // namespace

QByteArray bareExif(const QByteArray& wrapped) {
    for (qsizetype start = 0; start < std::min<qsizetype>(wrapped.size(), 32); ++start)
        if (const auto rest = QByteArrayView(wrapped).sliced(start);
            rest.startsWith(littleEndianMark) || rest.startsWith(bigEndianMark))
            return rest.toByteArray();
    return {};
}

int exifOrientation(const QByteArray& exif) {
    const Structure structure(exif);
    const auto value = numberIn(structure.directory(structure.first()), EXIF_TAG_ORIENTATION);
    return value >= 1 && value <= 8 ? int(value) : 1;
}

QByteArray firstDirectoryValue(const QByteArray& block, int tag) {
    const Structure structure(block);
    const auto directory = structure.directory(structure.first());
    const auto found = std::ranges::find(directory, tag, &ExifEntry::tag);
    return found == directory.end() ? QByteArray() : found->value;
}

bool declaresAdobeRgb(const QByteArray& exif) {
    const Structure structure(exif);
    const auto camera =
        structure.directory(numberIn(structure.directory(structure.first()), EXIF_TAG_EXIF_IFD_POINTER));
    const auto interoperability =
        structure.directory(numberIn(camera, EXIF_TAG_INTEROPERABILITY_IFD_POINTER));
    // 1 is sRGB. The standard has no 2, but some cameras write it.
    const auto space = numberIn(camera, EXIF_TAG_COLOR_SPACE);
    return space == 2 || (space != 1 && numberIn(interoperability, EXIF_TAG_INTEROPERABILITY_INDEX) ==
                                            qFromLittleEndian<quint32>("R03"));
}

std::optional<QSizeF> exifDotsPerInch(const QByteArray& exif) {
    const Structure structure(exif);
    const auto main = structure.directory(structure.first());
    const auto fraction = [&](int tag) {
        const auto found = std::ranges::find(main, tag, &ExifEntry::tag);
        const QByteArray value = (found == main.end() ? QByteArray() : found->value).leftJustified(8, 0);
        return qFromLittleEndian<quint32>(value.constData()) /
               std::max<double>(qFromLittleEndian<quint32>(value.constData() + 4), 1);
    };
    const QSizeF dots(fraction(EXIF_TAG_X_RESOLUTION), fraction(EXIF_TAG_Y_RESOLUTION));
    const auto unit = numberIn(main, EXIF_TAG_RESOLUTION_UNIT);
    return dots.isEmpty() || unit == 1 ? std::nullopt : std::optional(dots * (unit == 3 ? 2.54 : 1));
}

void describeUpright(Metadata& metadata, texel::Size size) {
    metadata.exif = bareExif(metadata.exif);
    if (!metadata.exif.isEmpty())
        editExif(metadata.exif, size);
    if (metadata.xmp.contains("tiff:Orientation")) {
        // Latin-1 carries any bytes there and back.
        const QRegularExpression orientation(R"(tiff:Orientation\s*(=\s*["']|>)\s*\K[2-8])");
        metadata.xmp = QString::fromLatin1(metadata.xmp).replace(orientation, "1").toLatin1();
    }
}

QByteArray exifWithoutLocation(QByteArray exif) {
    const Structure structure(exif);
    const std::int64_t first = structure.first();
    const ExifDirectory main = structure.directory(first);
    const auto pointer = std::ranges::find(main, EXIF_TAG_GPS_INFO_IFD_POINTER, &ExifEntry::tag);
    if (pointer == main.end() || pointer->value.size() > 4)
        return exif;
    const auto erase = [&](std::int64_t start, std::int64_t end) {
        if (start >= 8 && start < exif.size())
            std::fill(exif.begin() + start, exif.begin() + std::min<qsizetype>(end, exif.size()), 0);
    };
    const std::int64_t gps = numberOf(*pointer);
    for (const ExifEntry& entry : structure.directory(gps))
        erase(entry.offset, entry.offset + entry.value.size());
    erase(gps, structure.linkAfter(gps) + 4);

    // The entries after the pointer, and the link to the next directory, move up over it.
    const std::int64_t entry = pointer->offset - 8;
    const QByteArray rest = exif.mid(entry + entryBytes, structure.linkAfter(first) + 4 - entry - entryBytes);
    exif.replace(entry, rest.size() + entryBytes, rest + QByteArray(entryBytes, 0));
    return exif.replace(first, 2,
                        structure.reordered(littleEndian(quint16(structure.number(first, 2) - 1)), 2));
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

PortableExif portableExif(const QByteArray& exif) {
    const Structure structure(exif);
    return structure.portable(structure.first());
}

QByteArray serializeDirectory(const ExifDirectory& directory, std::int64_t offset) {
    QByteArray table = littleEndian(quint16(directory.size())), values;
    const auto valuesOffset = offset + 2 + entryBytes * std::int64_t(directory.size()) + 4;
    for (const auto& entry : directory) {
        table += littleEndian(entry.tag) + littleEndian(entry.type) + littleEndian(entry.count);
        if (entry.value.size() <= 4) {
            table += entry.value.leftJustified(4, 0);
        } else {
            table += littleEndian(quint32(valuesOffset + values.size()));
            values += entry.value + QByteArray(entry.value.size() % 2, 0);
        }
    }
    return table + QByteArray(4, 0) + values;
}

QByteArray exifOfTiff(const InputFile& source, std::int64_t directoryOffset) {
    const Structure structure(source);
    PortableExif exif = structure.portable(directoryOffset);
    // tifffile, ImageJ and OME describe the pages' layout here, which would be wrong for any other file.
    std::erase_if(exif.main, [](const ExifEntry& entry) {
        const auto starts = [&](const char* text) { return entry.value.startsWith(text); };
        return entry.tag == EXIF_TAG_IMAGE_DESCRIPTION &&
               std::ranges::any_of(std::array{"{\"shape\"", "ImageJ=", "<?xml", "<OME"}, starts);
    });
    QByteArray block = littleEndianMark.toByteArray() + QByteArray(4, 0);
    const auto attach = [&](const ExifDirectory& directory, std::uint16_t tag) {
        if (directory.empty())
            return;
        exif.main.push_back({tag, EXIF_FORMAT_LONG, 1, littleEndian(quint32(block.size()))});
        block += serializeDirectory(directory, block.size());
    };
    attach(exif.camera, EXIF_TAG_EXIF_IFD_POINTER);
    attach(exif.gps, EXIF_TAG_GPS_INFO_IFD_POINTER);
    if (exif.main.empty())
        return {};
    block.replace(4, 4, littleEndian(quint32(block.size())));
    return block + serializeDirectory(exif.main, block.size());
}

std::vector<ExifDirectory> leadingDirectories(const InputFile& source) {
    constexpr int classicTiff = 42, most = 4;
    const Structure structure(source);
    std::vector<ExifDirectory> directories;
    for (std::int64_t offset = structure.number(2, 2) == classicTiff ? structure.first() : 0;
         offset >= 8 && directories.size() < most; offset = structure.number(structure.linkAfter(offset), 4))
        directories.push_back(structure.directory(offset));
    for (const ExifEntry& entry : directories.empty() ? ExifDirectory() : directories[0])
        for (qsizetype i = 0;
             entry.tag == EXIF_TAG_SUB_IFDS && i < std::min<qsizetype>(entry.value.size() / 4, most); ++i)
            directories.push_back(
                structure.directory(qFromLittleEndian<quint32>(entry.value.constData() + 4 * i)));
    return directories;
}

} // namespace texelview::io
