#include "io/metadata/geo_tags.h"

#include <QXmlStreamReader>

#include <cmath>
#include <cstring>

namespace texelview::io {
namespace {

/// Items with a role are a band's scale, offset, unit and name. Those of other domains than the first are
/// whole records, such as a satellite's camera model or an XMP packet.
Field fieldOfItem(const QXmlStreamAttributes& attributes) {
    static const QStringList roles{"scale", "offset", "unittype", "description", "colorinterp"};
    const QStringView domain = attributes.value("domain");
    if (roles.contains(attributes.value("role")))
        return {FieldKind::Pixels};
    if (domain == u"RPC" || domain == u"GEOLOCATION")
        return {FieldKind::Georeferencing, Needs::Places};
    if (domain.startsWith(u"xml:"))
        return {domain == u"xml:XMP" ? FieldKind::OfThisFile : FieldKind::Unknown};
    return namedField(attributes.value("name").toString());
}

QByteArray siftedGdalItems(const QByteArray& xml, Sieve& sieve) {
    QByteArray items;
    QXmlStreamWriter writer(&items);
    for (QXmlStreamReader reader(QByteArray(xml.constData())); !reader.atEnd();) {
        if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"Item")
            continue;
        const QXmlStreamAttributes attributes = reader.attributes();
        const QByteArray value = reader.readElementText(QXmlStreamReader::SkipChildElements).toUtf8();
        if (!sieve.keeps(fieldOfItem(attributes), value, true))
            continue;
        writer.writeStartElement("Item");
        for (const char* name : {"name", "sample", "role", "domain"})
            if (attributes.hasAttribute(name))
                writer.writeAttribute(name, attributes.value(name).toString());
        writer.writeCharacters(QString::fromUtf8(sieve.cleaned(attributes.value("name").toString(), value)));
        writer.writeEndElement();
    }
    return items.isEmpty() ? items : "<GDALMetadata>" + items + "</GDALMetadata>" + '\0';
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

bool dropValueTags(Metadata& metadata) {
    return std::erase_if(metadata.geoTags, [](const TiffTag& tag) { return tag.number >= GdalMetadata; }) > 0;
}

void shiftGeoreferencing(Metadata& metadata, texel::Point corner) {
    constexpr int doubleType = 12;
    for (auto& [number, type, value] : metadata.geoTags) {
        if (type != doubleType)
            continue;
        std::vector<double> v(value.size() / sizeof(double));
        std::memcpy(v.data(), value.constData(), v.size() * sizeof(double));
        // Each tie point is a column, a row, a height, and where that lies.
        for (std::size_t i = 0; number == TiePoints && i + 6 <= v.size(); i += 6) {
            v[i] -= corner.x;
            v[i + 1] -= corner.y;
        }
        for (std::size_t i = 0; number == Transformation && v.size() == 16 && i < 12; i += 4)
            v[i + 3] += v[i] * corner.x + v[i + 1] * corner.y;
        std::memcpy(value.data(), v.data(), v.size() * sizeof(double));
    }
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
