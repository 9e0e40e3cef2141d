#include "io/codecs/tiff/tiff_tags.h"
#include <QtEndian>

#include "io/metadata/calibration.h"
#include "io/metadata/carriers.h"
#include "io/metadata/geo_tags.h"

namespace texelview::io {
namespace {

/// For tags of any length, which is how libtiff takes those that it does not know. Empty if it is missing.
TiffTag listTag(const TiffHandle& tiff, int number) {
    const TIFFField* field = TIFFFindField(tiff.get(), number, TIFF_ANY);
    std::uint32_t count = 0;
    const void* data = nullptr;
    // A shorter count fills the low bytes.
    if (!field || !TIFFFieldPassCount(field) || !TIFFGetField(tiff.get(), number, &count, &data))
        return {};
    return {number, TIFFFieldDataType(field), copyOf(data, std::size_t(count) * TIFFFieldSetGetSize(field))};
}

void setList(const TiffHandle& tiff, int number, const QByteArray& bytes) {
    const TIFFField* field = TIFFFindField(tiff.get(), number, TIFF_ANY);
    if (field && TIFFFieldPassCount(field) && !bytes.isEmpty())
        tiff.check(TIFFSetField(tiff.get(), number, std::uint32_t(bytes.size() / TIFFFieldSetGetSize(field)),
                                bytes.constData()));
}

/// Instruments and other programs have tags of their own, from this number on.
bool hasUnreadTags(const TiffHandle& tiff) {
    constexpr int firstPrivate = 32768, firstOfWindows = 40091, lastOfWindows = 40095;
    constexpr std::array read{TIFFTAG_COPYRIGHT, TIFFTAG_RICHTIFFIPTC, TIFFTAG_PHOTOSHOP,
                              TIFFTAG_EXIFIFD,   TIFFTAG_ICCPROFILE,   TIFFTAG_GPSIFD};
    for (int i = 0; i < TIFFGetTagListCount(tiff.get()); ++i) {
        const int number = int(TIFFGetTagListEntry(tiff.get(), i));
        if (number >= firstPrivate && (number < firstOfWindows || number > lastOfWindows) &&
            std::ranges::count(read, number) == 0 && std::ranges::count(geoTagNumbers, number) == 0)
            return true;
    }
    return false;
}

/// Its samples are the image's, with no palette or formula between.
bool isPlain(const TiffHandle& tiff) {
    const int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    return photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK;
}

std::optional<ColorDescription> declaredColor(const TiffHandle& tiff, const Header& header) {
    const float* xy = nullptr;
    const float* white = nullptr;
    std::optional<Primaries> primaries;
    if (TIFFGetField(tiff.get(), TIFFTAG_PRIMARYCHROMATICITIES, &xy) &&
        TIFFGetField(tiff.get(), TIFFTAG_WHITEPOINT, &white))
        primaries = {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {white[0], white[1]}};
    std::optional<ColorDescription> color = describeGamma({}, primaries);
    if (color && texel::traitsOf(header.depth).isFloat)
        color->space.curve = texel::TransferCurve::linear();

    std::array<const std::uint16_t*, 3> curves{};
    const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    if (bits > 16 || texel::traitsOf(header.depth).isFloat || !isPlain(tiff) ||
        !TIFFGetField(tiff.get(), TIFFTAG_TRANSFERFUNCTION, &curves[0], &curves[1], &curves[2]))
        return color;
    texel::TransferCurve::Tables tables;
    for (int c = 0; c < 3; ++c) {
        for (const std::uint16_t light : std::span(curves[curves[c] ? c : 0], 1U << bits))
            tables[c].push_back(float(light) / 65535);
        if (!std::ranges::is_sorted(tables[c]) || tables[c].front() == tables[c].back())
            return color;
    }
    return ColorDescription{
        {texel::TransferCurve(tables), color ? color->space.toSrgb : texel::identityMatrix},
        HdrEncoding::None,
        "TIFF transfer function"};
}

} // namespace

QList<QColor> imageJColors(const TiffHandle& tiff) {
    // A header names each kind of entry and its count, and another tag has the lengths of it and of them.
    const QByteArray lengths = listTag(tiff, 50838).value;
    const QByteArray entries = listTag(tiff, 50839).value;
    const bool isBigEndian = entries.startsWith("IJIJ");
    const auto lengthOf = [&](qsizetype i) {
        return qsizetype{qFromUnaligned<quint32>(lengths.constData() + 4 * i)};
    };
    if (lengths.size() < 4 || lengthOf(0) > entries.size())
        return {};
    QList<QColor> colors;
    qsizetype start = lengthOf(0);
    for (qsizetype at = 4, entry = 1; at + 8 <= lengthOf(0); at += 8) {
        const char* count = entries.constData() + at + 4;
        for (quint32 left = isBigEndian ? qFromBigEndian<quint32>(count) : qFromLittleEndian<quint32>(count);
             left > 0 && entry < lengths.size() / 4; --left, start += lengthOf(entry++)) {
            const QByteArray table = entries.mid(start, lengthOf(entry));
            if (entries.mid(at, 4) != (isBigEndian ? "luts" : "stul") || table.size() != 768)
                continue;
            const QColor color = qRgb(table[255], table[511], table[767]);
            colors << (color.saturation() > 0 ? color : QColor());
        }
    }
    return colors;
}

void readTags(const TiffHandle& tiff, const QByteArray& description, Header& header) {
    Metadata& metadata = header.metadata;
    header.orientation = std::clamp<int>(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
    header.iccProfile = listTag(tiff, TIFFTAG_ICCPROFILE).value;
    if (header.model != ColorModel::Cmyk)
        header.color = declaredColor(tiff, header);
    metadata.xmp = listTag(tiff, TIFFTAG_XMLPACKET).value;
    metadata.hasUnreadFields = hasUnreadTags(tiff);
    readPhotoshopResources(listTag(tiff, TIFFTAG_PHOTOSHOP).value, metadata);
    if (const QByteArray iptc = listTag(tiff, TIFFTAG_RICHTIFFIPTC).value; !iptc.isEmpty())
        metadata.iptc = iptc;

    const QSizeF dots(tiff.field<float>(TIFFTAG_XRESOLUTION), tiff.field<float>(TIFFTAG_YRESOLUTION));
    const int unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    if (!description.isEmpty()) {
        metadata.calibration = {description, {}, unit};
        metadata.milliseconds = millisecondsIn(description);
    }
    if (metadata.calibration && hasUnits(*metadata.calibration) && !dots.isEmpty())
        metadata.calibration->pixelsPerUnit = dots;
    else if (unit != RESUNIT_NONE && !dots.isEmpty())
        metadata.dotsPerInch = dots * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);

    for (const int number : geoTagNumbers)
        if (TiffTag tag = listTag(tiff, number); !tag.value.isEmpty())
            metadata.geoTags.push_back(std::move(tag));
    if (header.isData || isPlain(tiff))
        header.noData = noDataIn(metadata, header.depth);
    if (header.orientation != 1 && dropGeoreferencing(metadata))
        header.remarks << Text::tr("Its georeferencing was not read, as the picture is stored turned.");
}

void writeOwnTag(const TiffHandle& tiff, const TiffTag& tag) {
    static char name[] = "Other";
    const TIFFFieldInfo info{
        ttag_t(tag.number), TIFF_VARIABLE2, TIFF_VARIABLE2, TIFFDataType(tag.type), FIELD_CUSTOM, 1, 1, name};
    TIFFMergeFieldInfo(tiff.get(), &info, 1);
    setList(tiff, tag.number, tag.value);
}

void writeTags(const TiffHandle& tiff, const Metadata& metadata) {
    setList(tiff, TIFFTAG_ICCPROFILE, metadata.iccProfile);
    setList(tiff, TIFFTAG_XMLPACKET, metadata.xmp);
    setList(tiff, TIFFTAG_RICHTIFFIPTC, metadata.iptc);
    for (const TiffTag& tag : metadata.geoTags)
        writeOwnTag(tiff, tag);
    if (const auto& dots = metadata.dotsPerInch)
        tiff.check(TIFFSetField(tiff.get(), TIFFTAG_XRESOLUTION, dots->width()) &&
                   TIFFSetField(tiff.get(), TIFFTAG_YRESOLUTION, dots->height()) &&
                   TIFFSetField(tiff.get(), TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH));
}

} // namespace texelview::io
