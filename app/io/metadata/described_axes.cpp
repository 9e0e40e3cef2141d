#include "io/metadata/calibration.h"
#include <QMap>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

#include <cmath>

namespace texelview::io {

namespace {

/// In so many units a place, if that makes sense.
Axis spacedAxis(char letter, double length, double spacing, QString unit) {
    static const QMap<QString, QString> spellings{{"um", "µm"},       {"micron", "µm"}, {"microns", "µm"},
                                                  {"\\u00B5m", "µm"}, {"sec", "s"},     {"pixel", ""},
                                                  {"pixels", ""}};
    unit = spellings.value(unit, unit).simplified().left(16);
    const bool isKnown = spacing > 1e-30 && spacing < 1e30 && !unit.isEmpty();
    return {letter, length >= 1 && length <= mostFrames ? int(length) : 1, letter != 'Y' && letter != 'X',
            isKnown ? spacing : 0, isKnown ? unit : QString()};
}

Axes imageJAxes(const Calibration& calibration, int frames) {
    const auto text = [&](const char* key, const QString& usual = {}) {
        const QByteArray value = imageJValue(calibration.description, key);
        return value.isEmpty() ? usual : QString::fromUtf8(value);
    };
    const QString unit = text("unit");
    const QSizeF density = calibration.pixelsPerUnit.value_or(QSizeF(0, 0));
    // The density went through a float.
    const auto spacingAt = [](double perUnit) { return QString::number(1 / perUnit, 'g', 7).toDouble(); };
    const bool isPlainStack = (text("frames") + text("slices") + text("channels")).isEmpty();
    Axis channels = spacedAxis('C', text("channels").toDouble(), 0, {});
    channels.colors = calibration.colors;
    return {spacedAxis('T', text("frames").toDouble(), text("finterval").toDouble(), text("tunit", "s")),
            spacedAxis('Z', isPlainStack ? frames : text("slices").toDouble(), text("spacing").toDouble(),
                       text("zunit", unit)),
            channels, spacedAxis('Y', 1, spacingAt(density.height()), text("yunit", unit)),
            spacedAxis('X', 1, spacingAt(density.width()), unit)};
}

/// Of its first image. Further ones, if they are as long, lie along N.
Axes omeAxes(const QByteArray& description, int frames) {
    QXmlStreamReader reader(description);
    reader.setNamespaceProcessing(false);
    QXmlStreamAttributes pixels;
    Axis channels;
    double samples = 1;
    while (!reader.atEnd()) {
        const QString name = reader.readNext() == QXmlStreamReader::StartElement
                                 ? reader.qualifiedName().toString().section(':', -1)
                                 : QString();
        const QXmlStreamAttributes own = reader.attributes();
        if (name == "TiffData" || name == "Plane" || (name == "Pixels" && !pixels.isEmpty()))
            break;
        pixels = name == "Pixels" ? own : pixels;
        if (name != "Channel")
            continue;
        const auto rgba = QRgb(own.value("Color").toLongLong());
        channels.names << own.value("Name").toString().simplified();
        channels.colors << (rgba >> 8 == 0 || rgba >> 8 == 0xffffff ? QColor() : QColor(rgba >> 8));
        samples = std::max(own.value("SamplesPerPixel").toDouble(), 1.0);
    }
    Axes axes;
    for (const QChar letter : pixels.value("DimensionOrder").toString().left(5)) {
        const QString key = letter == 'T' ? "TimeIncrement" : "PhysicalSize" + QString(letter);
        const QString unit = pixels.hasAttribute(key + "Unit") ? pixels.value(key + "Unit").toString()
                             : letter == 'T'                   ? "s"
                                                               : "um";
        Axis axis =
            spacedAxis(letter.toLatin1(),
                       pixels.value("Size" + QString(letter)).toDouble() / (letter == 'C' ? samples : 1),
                       pixels.value(key).toDouble(), unit);
        if (letter == 'C')
            std::tie(axis.names, axis.colors) = std::tie(channels.names, channels.colors);
        axes.insert(axes.begin(), axis);
    }
    double each = 1;
    for (const Axis& axis : axes)
        each *= axis.indexesFrames ? axis.length : 1;
    if (description.count("DimensionOrder") * each == frames)
        axes.insert(axes.begin(), spacedAxis('N', frames / each, 0, {}));
    return axes;
}

Axes tifffileAxes(const QByteArray& description, int frames) {
    const QJsonObject object = QJsonDocument::fromJson(description).object();
    const QJsonArray shape = object["shape"].toArray();
    Axes axes;
    for (std::int64_t count = 1; count < frames && std::ssize(axes) < std::min<qsizetype>(shape.size(), 4);
         count *= axes.back().length)
        axes.push_back(spacedAxis('N', shape[std::ssize(axes)].toDouble(), 0, {}));
    QString letters = object["axes"].toString().left(std::ssize(axes));
    if (letters.size() != std::ssize(axes) || !std::ranges::all_of(letters, [&](QChar each) {
            return QString("NTZC").contains(each) && letters.count(each) == 1;
        }))
        letters = QStringList{"", "N", "NC", "TZC", "NTZC"}[std::ssize(axes)];
    for (int i = 0; Axis & axis : axes)
        axis.letter = letters[i++].toLatin1();
    return axes;
}

} // namespace

Axes axesDescribed(const Calibration& calibration, int frames) {
    const QByteArray& text = calibration.description;
    const Axes said = isImageJ(text) ? imageJAxes(calibration, frames)
                      : isOme(text)  ? omeAxes(text, frames)
                                     : tifffileAxes(text, frames);
    Axes axes;
    double count = 1;
    for (const Axis& axis : frameAxesOf(said)) {
        if (QString("NTZC").contains(axis.letter) && !axisNamed(axes, axis.letter)) {
            axes.push_back(axis);
            count *= axis.length;
        }
    }
    if (count != frames)
        axes = frames > 1 ? Axes{{'N', frames, true}} : Axes();
    for (const char letter : {'Y', 'X'})
        axes.push_back(axisNamed(said, letter) ? *axisNamed(said, letter) : Axis{letter});
    return axes;
}

} // namespace texelview::io
