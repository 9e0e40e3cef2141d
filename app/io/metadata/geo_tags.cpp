#include "io/metadata/geo_tags.h"
#include "io/files/input_file.h"

#include <QXmlStreamReader>

#include <QMap>
#include <QtEndian>
#include <cmath>
#include <cstring>

namespace texelview::io {
namespace {

struct Item {
    QMap<QString, QString> attributes;
    QByteArray value;
};

/// Items with a role are a band's scale, offset, unit and name. Those of other domains than the first are
/// whole records, such as a satellite's camera model or an XMP packet.
Field fieldOfItem(const QMap<QString, QString>& attributes) {
    static const QStringList roles{"scale", "offset", "unittype", "description", "colorinterp"};
    const QString domain = attributes.value("domain");
    if (roles.contains(attributes.value("role")))
        return {FieldKind::Pixels};
    if (domain == u"RPC" || domain == u"GEOLOCATION")
        return {FieldKind::Georeferencing, Needs::Places};
    if (domain.startsWith(u"xml:"))
        return {domain == u"xml:XMP" ? FieldKind::OfThisFile : FieldKind::Unknown};
    return namedField(attributes.value("name"));
}

/// The items for which `keeps` is true, as it leaves them.
QByteArray editedItems(const QByteArray& xml, const std::function<bool(Item&)>& keeps) {
    QByteArray items;
    QXmlStreamWriter writer(&items);
    constexpr std::array names{"name", "sample", "role", "domain"};
    for (QXmlStreamReader reader(QByteArray(xml.constData())); !reader.atEnd();) {
        if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"Item")
            continue;
        Item item;
        for (const char* name : names)
            if (reader.attributes().hasAttribute(name))
                item.attributes[name] = reader.attributes().value(name).toString();
        item.value = reader.readElementText(QXmlStreamReader::SkipChildElements).toUtf8();
        if (!keeps(item))
            continue;
        writer.writeStartElement("Item");
        for (const char* name : names)
            if (item.attributes.contains(name))
                writer.writeAttribute(name, item.attributes[name]);
        writer.writeCharacters(QString::fromUtf8(item.value));
        writer.writeEndElement();
    }
    return items.isEmpty() ? items : "<GDALMetadata>" + items + "</GDALMetadata>" + '\0';
}

QByteArray siftedGdalItems(const QByteArray& xml, Sieve& sieve) {
    return editedItems(xml, [&](Item& item) {
        if (!sieve.keeps(fieldOfItem(item.attributes), item.value, true))
            return false;
        item.value = sieve.cleaned(item.attributes.value("name"), item.value);
        return true;
    });
}

constexpr int doubleType = 12;

std::vector<double> numbersOf(const Metadata& metadata, GeoTag number) {
    const auto tag = std::ranges::find(metadata.geoTags, number, &TiffTag::number);
    if (tag == metadata.geoTags.end() || tag->type != doubleType || tag->value.size() < 8)
        return {};
    std::vector<double> numbers(tag->value.size() / sizeof(double));
    std::memcpy(numbers.data(), tag->value.constData(), numbers.size() * sizeof(double));
    return numbers;
}

void setNumbers(Metadata& metadata, GeoTag number, const std::vector<double>& numbers) {
    std::erase_if(metadata.geoTags, [&](const TiffTag& tag) { return tag.number == number; });
    if (!numbers.empty())
        metadata.geoTags.push_back(
            {number, doubleType, copyOf(numbers.data(), numbers.size() * sizeof(double))});
}

bool namesCentres(const Metadata& metadata) {
    constexpr quint16 rasterType = 1025, pixelIsPoint = 2;
    const auto tag = std::ranges::find(metadata.geoTags, GeoKeys, &TiffTag::number);
    // Each key is four numbers, of which the last is its value.
    for (qsizetype at = 8; tag != metadata.geoTags.end() && at + 8 <= tag->value.size(); at += 8)
        if (qFromUnaligned<quint16>(tag->value.constData() + at) == rasterType)
            return qFromUnaligned<quint16>(tag->value.constData() + at + 6) == pixelIsPoint;
    return false;
}

} // namespace

std::optional<double> noDataIn(const Metadata& metadata, texel::Depth depth) {
    const auto tag = std::ranges::find(metadata.geoTags, GdalNoData, &TiffTag::number);
    bool isNumber = false;
    double number =
        tag == metadata.geoTags.end() ? 0 : QByteArray(tag->value.constData()).trimmed().toDouble(&isNumber);
    // The lowest float is the usual choice, and is often written with too few digits to name it.
    constexpr double largest = std::numeric_limits<float>::max();
    if (depth == texel::Depth::F32)
        number =
            std::abs(std::abs(number) / largest - 1) < 1e-5 ? std::copysign(largest, number) : float(number);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool dropGeoreferencing(Metadata& metadata) {
    return std::erase_if(metadata.geoTags, [](const TiffTag& tag) { return tag.number < GdalMetadata; }) > 0;
}

bool dropValueTags(Metadata& metadata, bool alsoNoData) {
    return std::erase_if(metadata.geoTags, [&](const TiffTag& tag) {
               return tag.number == GdalMetadata || (alsoNoData && tag.number == GdalNoData);
           }) > 0;
}

void declareNoData(Metadata& metadata, const texel::Format& format) {
    // A tag that names NaN is only true of floats.
    if (noDataIn(metadata, format.depth) == format.noData &&
        (format.noData || texel::traitsOf(format.depth).isFloat))
        return;
    std::erase_if(metadata.geoTags, [](const TiffTag& tag) { return tag.number == GdalNoData; });
    constexpr int textType = 2;
    if (format.noData)
        metadata.geoTags.push_back(
            {GdalNoData, textType, QByteArray::number(*format.noData, 'g', 17) + '\0'});
}

void renumberBands(Metadata& metadata, const std::vector<int>& bands) {
    const auto tag = std::ranges::find(metadata.geoTags, GdalMetadata, &TiffTag::number);
    if (tag == metadata.geoTags.end())
        return;
    tag->value = editedItems(tag->value, [&](Item& item) {
        if (metadata.changes.hasOtherValues && item.attributes["name"].startsWith("STATISTICS_"))
            return false;
        if (!item.attributes.contains("sample") || metadata.bands.empty())
            return true;
        const auto place = std::ranges::find(bands, item.attributes["sample"].toInt());
        item.attributes["sample"] = QString::number(place - bands.begin());
        return place != bands.end();
    });
}

bool moveGeoreferencing(Metadata& metadata, const QTransform& toSource) {
    if (toSource.isIdentity())
        return true;
    const std::vector<double> scale = numbersOf(metadata, PixelScale);
    std::vector<double> ties = numbersOf(metadata, TiePoints);
    std::vector<double> matrix = numbersOf(metadata, Transformation);
    // Where the numbers name a pixel's centre, they are half a pixel short of those that name its corner.
    const double half = namesCentres(metadata) ? 0.5 : 0;
    const QTransform move =
        QTransform::fromTranslate(half, half) * toSource * QTransform::fromTranslate(-half, -half);
    const bool isUpright = move.m12() == 0 && move.m21() == 0 && move.m11() > 0 && move.m22() > 0;
    if (scale.size() >= 2 && ties.size() >= 6 && matrix.empty() && !isUpright) {
        matrix = {scale[0], 0,         0, ties[3] - ties[0] * scale[0],
                  0,        -scale[1], 0, ties[4] + ties[1] * scale[1],
                  0,        0,         0, 0,
                  0,        0,         0, 1};
        ties.clear();
        setNumbers(metadata, PixelScale, {});
    } else if (scale.size() >= 2) {
        if (!isUpright)
            return false;
        setNumbers(metadata, PixelScale,
                   {scale[0] * move.m11(), scale[1] * move.m22(), scale.size() > 2 ? scale[2] : 0});
    }
    // Each tie point is a column, a row, a height, and where that lies.
    for (std::size_t i = 0; i + 6 <= ties.size(); i += 6)
        move.inverted().map(ties[i], ties[i + 1], &ties[i], &ties[i + 1]);
    for (std::size_t i = 0; matrix.size() == 16 && i < 12; i += 4) {
        const double across = matrix[i], down = matrix[i + 1];
        matrix[i] = across * move.m11() + down * move.m12();
        matrix[i + 1] = across * move.m21() + down * move.m22();
        matrix[i + 3] += across * move.dx() + down * move.dy();
    }
    setNumbers(metadata, TiePoints, ties);
    setNumbers(metadata, Transformation, matrix);
    return true;
}

std::vector<TiffTag> siftedGeoTags(const std::vector<TiffTag>& tags, Sieve& sieve) {
    std::vector<TiffTag> kept;
    for (TiffTag tag : tags) {
        if (tag.number == GdalMetadata)
            tag.value = siftedGdalItems(tag.value, sieve);
        if (!tag.value.isEmpty() &&
            sieve.keeps({tag.number < GdalMetadata ? FieldKind::Georeferencing : FieldKind::Pixels},
                        tag.value))
            kept.push_back(std::move(tag));
    }
    return kept;
}

} // namespace texelview::io
