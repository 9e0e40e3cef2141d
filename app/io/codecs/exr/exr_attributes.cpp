#include "io/codecs/exr/exr_support.h"

#include <ImfOpaqueAttribute.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <ImfStringAttribute.h>
#include <QRegularExpression>
#include <QtEndian>

namespace texelview::io {
namespace {

QByteArray bytesOfValue(const Imf::Attribute& attribute) {
    Imf::StdOSStream stream;
    attribute.writeValueTo(stream, Imf::EXR_VERSION);
    return QByteArray::fromStdString(stream.str());
}

template <typename Number>
QString listOf(const QByteArray& bytes) {
    QStringList numbers;
    for (qsizetype at = 0, size = sizeof(Number); at + size <= std::min<qsizetype>(bytes.size(), 1024);
         at += size)
        numbers << QString::number(double(qFromLittleEndian<Number>(bytes.constData() + at)), 'g',
                                   std::is_same_v<Number, float> ? 6 : 12);
    return numbers.join(", ");
}

QString textOf(const Imf::Attribute& attribute, const QByteArray& bytes) {
    const QString type = attribute.typeName();
    if (type == "string")
        return QString::fromUtf8(bytes);
    if (const auto* strings = dynamic_cast<const Imf::StringVectorAttribute*>(&attribute)) {
        QStringList all;
        for (const std::string& each : strings->value())
            all << QString::fromStdString(each);
        return all.join(", ");
    }
    if (const auto* code = dynamic_cast<const Imf::TimeCodeAttribute*>(&attribute))
        return QString::asprintf("%02d:%02d:%02d:%02d", code->value().hours(), code->value().minutes(),
                                 code->value().seconds(), code->value().frame());
    if (type == "compression")
        return QStringList{"none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB"}.value(
            bytesOf(bytes)[0], "other");
    if (type == "rational")
        return listOf<qint32>(bytes).replace(", ", "/");
    // Vectors, boxes and matrices end in the letter of their numbers' type.
    const bool isCompound = type.contains(QRegularExpression(R"(^(v|box|m)\d+[ifd]$)"));
    if (type == "int" || type == "keycode" || (isCompound && type.endsWith('i')))
        return listOf<qint32>(bytes);
    if (type == "float" || type == "floatvector" || type == "chromaticities" ||
        (isCompound && type.endsWith('f')))
        return listOf<float>(bytes);
    return type == "double" || isCompound ? listOf<double>(bytes) : '(' + type + ')';
}

std::optional<texel::Matrix3> matrixOf(const Imf::Header& header) {
    if (!Imf::hasChromaticities(header))
        return {};
    const auto& stated = Imf::chromaticities(header);
    const auto at = [](const Imath::V2f& xy) { return Chromaticity{xy.x, xy.y}; };
    return sceneToSrgb({at(stated.red), at(stated.green), at(stated.blue), at(stated.white)});
}

QString interopName(const Imf::Header& header) {
    const auto* name = header.findTypedAttribute<Imf::StringAttribute>("colorInteropID");
    return name ? QString::fromStdString(name->value()) : QString();
}

texel::Rect rectOf(const Imath::Box2i& box) {
    return {box.min.x, box.min.y, box.max.x - box.min.x + 1, box.max.y - box.min.y + 1};
}

Imath::Box2i boxOf(texel::Rect rect) {
    return {{rect.x, rect.y}, {rect.right() - 1, rect.bottom() - 1}};
}

} // namespace

void readAttributes(const Imf::Header& from, Header& header) {
    // Shown in other words, or of no use to people.
    const QByteArrayList unshown{"channels",   "dataWindow", "displayWindow", "pixelAspectRatio", "lineOrder",
                                 "chunkCount", "tiles",      "type",          "version",          "preview"};
    // These, and OpenImageIO's notes on the pixels, would not be true of another file.
    const QByteArrayList ofThisFile{"compression", "dwaCompressionLevel", "name", "acesImageContainerFlag",
                                    "maxSamplesPerPixel"};
    Metadata& metadata = header.metadata;
    header.origin = {from.dataWindow().min.x, from.dataWindow().min.y};
    metadata.displayWindow = rectOf(from.displayWindow());
    metadata.pixelAspect = from.pixelAspectRatio();
    const Imf::Header plain;
    for (auto each = from.begin(); each != from.end(); ++each) {
        const QByteArray name = each.name();
        if (unshown.contains(name))
            continue;
        const QByteArray value = bytesOfValue(each.attribute());
        const auto usual = plain.find(each.name());
        if (name != "compression" && usual != plain.end() && bytesOfValue(usual.attribute()) == value)
            continue;
        metadata.fields.emplaceBack(QString::fromUtf8(name), textOf(each.attribute(), value));
        if (!ofThisFile.contains(name) && !name.startsWith("oiio:"))
            metadata.exrAttributes.push_back({name, each.attribute().typeName(), value});
    }
    header.holdsNumbers |= interopName(from) == "data";
    if (const std::optional<ColorDescription> named = describeNamedSpace(interopName(from)))
        header.color = named;
    else if (const auto matrix = matrixOf(from))
        header.color = ColorDescription{
            {texel::TransferCurve::linear(), *matrix}, HdrEncoding::None, "OpenEXR chromaticities"};
    if (from.hasTileDescription() && from.tileDescription().mode != Imf::ONE_LEVEL) {
        header.remarks << Text::tr("Only the largest of its levels is read.");
        header.unreadParts << Text::tr("its smaller levels");
    }
}

Imf::Header headerFor(const texel::Image& image, const Metadata& metadata) {
    const texel::Point origin = metadata.displayWindow ? image.origin() : texel::Point{};
    const texel::Rect data{origin.x, origin.y, image.width(), image.height()};
    Imf::Header header(boxOf(metadata.displayWindow.value_or(data)), boxOf(data),
                       float(std::clamp(metadata.pixelAspect, 1e-6, 1e6)));
    for (const auto& [name, type, value] : metadata.exrAttributes) {
        const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type.constData())
                                                            ? Imf::Attribute::newAttribute(type.constData())
                                                            : new Imf::OpaqueAttribute(type.constData()));
        Imf::StdISStream stream;
        stream.str(value.toStdString());
        attribute->readValueFrom(stream, int(value.size()), Imf::EXR_VERSION);
        header.insert(name.constData(), *attribute);
    }
    // The input's own are kept while they hold, as ours would have another white.
    const texel::Matrix3& toSrgb = image.format().space.toSrgb;
    const texel::ColorSpace linear{texel::TransferCurve::linear(), toSrgb};
    const std::optional<ColorDescription> named = describeNamedSpace(interopName(header));
    const bool nameHolds = named && named->space == linear && named->hdr == HdrEncoding::None;
    if (!image.format().isData() && !nameHolds && (named || interopName(header) == "data"))
        header.erase("colorInteropID");
    if (!image.format().isData() && !nameHolds &&
        matrixOf(header).value_or(texel::identityMatrix) != toSrgb) {
        const auto [red, green, blue, white] = primariesOf(toSrgb);
        const auto at = [](Chromaticity xy) { return Imath::V2f(float(xy.x), float(xy.y)); };
        header.erase("chromaticities");
        Imf::addChromaticities(header, {at(red), at(green), at(blue), at(white)});
    }
    return header;
}

} // namespace texelview::io
