#include "io/metadata/calibration.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>

#include <QMap>
#include <functional>
#include <utility>

namespace texelview::io {
bool isImageJ(const QByteArray& description) {
    return description.startsWith("ImageJ=");
}

bool isOme(const QByteArray& description) {
    return description.startsWith('<') && description.contains("<OME");
}

QByteArray imageJValue(const QByteArray& description, const QByteArray& key) {
    for (const QByteArray& line : isImageJ(description) ? description.split('\n') : QByteArrayList())
        if (line.startsWith(key + '='))
            return line.mid(key.size() + 1).trimmed();
    return {};
}

namespace {

/// Without the lines whose keys match.
QByteArray imageJWithout(const QByteArray& description, const QString& keys) {
    return QString::fromLatin1(description)
        .remove(QRegularExpression("^(" + keys + ")=.*\n?", QRegularExpression::MultilineOption))
        .toLatin1();
}

QByteArray numberText(double number) {
    return QByteArray::number(number, 'g', 15);
}

using Attributes = QMap<QString, QString>;

/// The elements for which `keeps` is true, with the attributes that it leaves them.
QByteArray editedOme(const QByteArray& xml,
                     const std::function<bool(const QString& element, Attributes&)>& keeps) {
    QByteArray edited;
    QXmlStreamWriter writer(&edited);
    QXmlStreamReader reader(xml);
    reader.setNamespaceProcessing(false);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement) {
            const QString name = reader.qualifiedName().toString();
            Attributes attributes;
            for (const QXmlStreamAttribute& each : reader.attributes())
                attributes[each.qualifiedName().toString()] = each.value().toString();
            if (!keeps(name.section(':', -1), attributes)) {
                reader.skipCurrentElement();
                continue;
            }
            writer.writeStartElement(name);
            for (auto each = attributes.cbegin(); each != attributes.cend(); ++each)
                writer.writeAttribute(each.key(), each.value());
        } else if (reader.isEndElement() || reader.isCharacters()) {
            writer.writeCurrentToken(reader);
        }
    }
    // A TIFF's text is ASCII.
    QByteArray ascii = R"(<?xml version="1.0" encoding="UTF-8"?>)";
    for (const uint letter : QString::fromUtf8(edited).toUcs4())
        ascii += letter < 128 ? QByteArray(1, char(letter)) : "&#" + QByteArray::number(letter) + ';';
    return reader.hasError() ? QByteArray() : ascii;
}

std::vector<Attributes> pixelsIn(const QByteArray& ome) {
    std::vector<Attributes> all;
    editedOme(ome, [&](const QString& element, const Attributes& attributes) {
        if (element == "Pixels")
            all.push_back(attributes);
        return true;
    });
    return all;
}

QString omeType(texel::Depth depth) {
    const std::string_view name = texel::traitsOf(depth).name;
    return depth == texel::Depth::F32   ? "float"
           : depth == texel::Depth::F64 ? "double"
                                        : QString::fromLatin1(name.data(), qsizetype(name.size()));
}

/// Empty if its images are not those pages.
QByteArray omeFor(const Calibration& calibration, const WrittenPages& pages) {
    const std::vector<Attributes> images = pixelsIn(calibration.description);
    double samples = 0;
    for (const Attributes& each : images)
        samples += each["SizeZ"].toDouble() * each["SizeC"].toDouble() * each["SizeT"].toDouble();
    if (samples != double(pages.count) * pages.bands)
        return {};
    const QSizeF first(images[0]["SizeX"].toDouble(), images[0]["SizeY"].toDouble());
    const bool keepsSize = !calibration.isTransposed && first == QSizeF(pages.size.width, pages.size.height);
    const auto isLikeFirst = [&](const Attributes& each) {
        return QSizeF(each["SizeX"].toDouble(), each["SizeY"].toDouble()) == first;
    };
    if (!keepsSize && !std::ranges::all_of(images, isLikeFirst))
        return {};
    return editedOme(calibration.description, [&](const QString& element, Attributes& own) {
        if (element != "Pixels")
            return true;
        if (own["Type"] != omeType(pages.depth))
            own.remove("SignificantBits");
        own["Type"] = omeType(pages.depth);
        own.remove("BigEndian");
        if (own.contains("Interleaved"))
            own["Interleaved"] = pages.bands > 1 ? "true" : "false";
        if (!keepsSize) {
            own["SizeX"] = QString::number(pages.size.width);
            own["SizeY"] = QString::number(pages.size.height);
        }
        if (calibration.isTransposed && own.contains("PhysicalSizeX") && own.contains("PhysicalSizeY"))
            own["PhysicalSizeX"].swap(own["PhysicalSizeY"]);
        for (const auto& [key, stretch] : {std::pair{"PhysicalSizeX", calibration.stretch.width()},
                                           {"PhysicalSizeY", calibration.stretch.height()}})
            if (own.contains(key))
                own[key] = numberText(own[key].toDouble() / stretch);
        return true;
    });
}

/// For axes of T, Z and C. omeFor() fills in the pages' size and type.
QByteArray omeOf(const Axes& axes) {
    QByteArray xml;
    QXmlStreamWriter writer(&xml);
    writer.writeStartElement("OME");
    writer.writeAttribute("xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
    writer.writeStartElement("Image");
    writer.writeAttribute("ID", "Image:0");
    writer.writeStartElement("Pixels");
    writer.writeAttribute("ID", "Pixels:0");
    QString order = "XY";
    for (const Axis& axis : frameAxesOf(axes))
        order.insert(2, axis.letter);
    for (const char letter : {'X', 'Y', 'C', 'Z', 'T'}) {
        const Axis axis = axisNamed(axes, letter) ? *axisNamed(axes, letter) : Axis{letter};
        const QString spacing = letter == 'T' ? "TimeIncrement" : "PhysicalSize" + QString(letter);
        order += order.contains(letter) ? QString() : QString(letter);
        writer.writeAttribute("Size" + QString(letter), QString::number(axis.length));
        if (axis.spacing > 0) {
            writer.writeAttribute(spacing, numberText(axis.spacing));
            writer.writeAttribute(spacing + "Unit", axis.unit);
        }
    }
    writer.writeAttribute("DimensionOrder", order);
    const Axis& channels = *axisNamed(axes, 'C');
    for (int i = 0; i < channels.length; ++i) {
        writer.writeEmptyElement("Channel");
        writer.writeAttribute("ID", QString("Channel:0:%1").arg(i));
        if (!channels.names.value(i).isEmpty())
            writer.writeAttribute("Name", channels.names[i]);
        if (const QColor color = channels.colors.value(i); color.isValid())
            writer.writeAttribute("Color", QString::number(int(color.rgb() << 8 | 255)));
    }
    writer.writeEmptyElement("TiffData");
    writer.writeEndDocument();
    return xml;
}

/// The size of its pixels, in ImageJ's words.
void takeFromOme(Calibration& calibration) {
    const std::vector<Attributes> images = pixelsIn(std::exchange(calibration.description, {}));
    const QSizeF size =
        images.empty() ? QSizeF()
                       : QSizeF(images[0]["PhysicalSizeX"].toDouble(), images[0]["PhysicalSizeY"].toDouble());
    if (size.isEmpty())
        return;
    const QByteArray unit =
        images[0].value("PhysicalSizeXUnit", "um").replace(QChar(0xb5), 'u').toLatin1().simplified();
    calibration.description = "ImageJ=1.11a\nunit=" + unit + '\n';
    calibration.pixelsPerUnit = QSizeF(1 / size.width(), 1 / size.height());
    calibration.unitCode = 1;
}

/// tifffile's shape, with the axes of the pages as they were and those of a page as they are.
QByteArray shapeFor(const QByteArray& description, const WrittenPages& pages) {
    const QJsonObject old = QJsonDocument::fromJson(description).object();
    const QJsonArray sides = old["shape"].toArray();
    QJsonArray shape;
    double count = 1;
    while (count < pages.count && shape.size() + 2 < sides.size()) {
        shape << sides[shape.size()];
        count *= shape.last().toDouble();
    }
    if (pages.count == 1 || count != pages.count)
        return {};
    const QString axes = old["axes"].toString().left(shape.size()) + (pages.bands > 1 ? "YXS" : "YX");
    shape << pages.size.height << pages.size.width;
    if (pages.bands > 1)
        shape << pages.bands;
    // tifffile knows it by how it starts.
    return "{\"shape\": " + QJsonDocument(shape).toJson(QJsonDocument::Compact) +
           (axes.size() == shape.size() && axes.contains(QRegularExpression("^[A-Z]+$"))
                ? R"(, "axes": ")" + axes.toLatin1() + "\"}"
                : "}");
}

} // namespace

bool describesAxes(const QByteArray& description) {
    return isImageJ(description) || isOme(description) || description.startsWith("{\"shape\"");
}

bool hasUnits(const Calibration& calibration) {
    return !imageJValue(calibration.description, "unit").isEmpty() ||
           calibration.description.contains("PhysicalSizeX");
}

double planesDescribed(const QByteArray& description, double samples) {
    if (isImageJ(description))
        return std::max(imageJValue(description, "images").toDouble(), 1.0);
    const QJsonObject object = QJsonDocument::fromJson(description).object();
    double all = 1;
    for (const QJsonValue side : object["shape"].toArray())
        all *= side.toDouble();
    return object["truncated"].toBool() ? std::max(std::floor(all / samples), 1.0) : 1;
}

std::optional<double> millisecondsIn(const QByteArray& description) {
    const QByteArray unit = imageJValue(description, "tunit");
    const double interval =
        imageJValue(description, "finterval").toDouble() * (unit.isEmpty() || unit == "sec" ? 1000
                                                            : unit == "ms"                  ? 1
                                                                                            : 0);
    const double rate = imageJValue(description, "fps").toDouble();
    return rate > 0 ? std::optional(1000 / rate) : interval > 0 ? std::optional(interval) : std::nullopt;
}

Calibration calibrationOf(const Axes& axes) {
    const Axes stacked = frameAxesOf(axes);
    if (const Axis* channels = axisNamed(stacked, 'C');
        channels && !axisNamed(stacked, 'N') && !channels->names.isEmpty() &&
        (!channels->names.join("").isEmpty() || std::ranges::any_of(channels->colors, &QColor::isValid)))
        return {omeOf(axes)};
    const bool fitsImageJ = lettersOf(stacked).contains(QRegularExpression("^(T?Z?C?|N)$"));
    if (!fitsImageJ || std::ranges::none_of(axes, [](const Axis& axis) { return axis.spacing > 0; })) {
        const QString sides = shapeText(shapeOf(stacked)).replace('x', ", ");
        return {stacked.empty() ? ""
                                : QString(R"({"shape": [%1, 1, 1], "axes": "%2YX"})")
                                      .arg(sides, lettersOf(stacked))
                                      .toLatin1()};
    }
    Calibration calibration{"ImageJ=1.11a\n"};
    const auto add = [&](const char* key, const QByteArray& value) {
        calibration.description += key + ('=' + value) + '\n';
    };
    const auto unitOf = [](const Axis& axis) {
        return QString(axis.unit).replace(QChar(0xb5), 'u').toLatin1();
    };
    if (!stacked.empty())
        add("images", numberText(frameCountOf(stacked)));
    for (const Axis& axis : stacked)
        add(axis.letter == 'T'   ? "frames"
            : axis.letter == 'C' ? "channels"
                                 : "slices",
            numberText(axis.length));
    if (stacked.size() > 1)
        add("hyperstack", "true");
    if (const Axis* time = axisNamed(axes, 'T'); time && time->spacing > 0) {
        add("finterval", numberText(time->spacing));
        if (time->unit != "s")
            add("tunit", unitOf(*time));
    }
    const Axis* across = axisNamed(axes, 'X');
    if (const Axis* down = axisNamed(axes, 'Y'); across && down && across->spacing > 0 && down->spacing > 0) {
        add("unit", unitOf(*across));
        calibration.pixelsPerUnit = QSizeF(1 / across->spacing, 1 / down->spacing);
        if (const Axis* depth = axisNamed(axes, 'Z');
            depth && depth->spacing > 0 && depth->unit == across->unit)
            add("spacing", numberText(depth->spacing));
    }
    return calibration;
}

Calibration siftedCalibration(Calibration calibration, KeptMetadata kept, const Changes& changes) {
    QByteArray& text = calibration.description;
    const bool keepsPlaces = changes.geometry == Geometry::Same;
    if (isImageJ(text)) {
        text = imageJWithout(
            text, "(?!(ImageJ|images|channels|slices|frames|hyperstack|mode|loop|fps|finterval|spacing|"
                  "[tvyz]?unit|[xyz]origin|min|max|cf|c\\d|zeroclip)=)[^=\\n]*");
        if (!keepsPlaces)
            text = imageJWithout(text, "[xy]origin");
        if (changes.hasOtherUnits)
            text = imageJWithout(text, "min|max|vunit|cf|c\\d|zeroclip");
    } else if (isOme(text)) {
        static const QStringList ofPixels{"OME", "Image", "Pixels", "Channel", "TiffData", "Plane"};
        // These name the file that it came from, or hold another picture.
        static const QStringList ofTheInput{"UUID", "BinData", "BinaryOnly", "BinaryFile"};
        text = editedOme(text, [&](const QString& element, Attributes& own) {
            own.remove("UUID");
            if (kept != KeptMetadata::All && element == "Image")
                own.remove("Name");
            return kept == KeptMetadata::All
                       ? !ofTheInput.contains(element) && (keepsPlaces || !element.startsWith("ROI"))
                       : ofPixels.contains(element);
        });
    }
    return calibration;
}

Calibration calibrationFor(Calibration calibration, const WrittenPages& pages) {
    QByteArray& text = calibration.description;
    if (const QByteArray ome = isOme(text) ? omeFor(calibration, pages) : QByteArray(); !ome.isEmpty())
        text = ome;
    else if (isOme(text))
        takeFromOme(calibration);
    else if (!isImageJ(text))
        text = shapeFor(text, pages);
    else if (planesDescribed(text, 1) != pages.count)
        text = imageJWithout(text, "images|channels|slices|frames|hyperstack|mode|loop");
    if (auto& density = calibration.pixelsPerUnit) {
        if (calibration.isTransposed)
            density->transpose();
        density = {density->width() * calibration.stretch.width(),
                   density->height() * calibration.stretch.height()};
    }
    return calibration;
}

} // namespace texelview::io
