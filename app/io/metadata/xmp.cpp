#include "io/metadata/xmp.h"

#include <QRegularExpression>
#include <QString>

namespace texelview::io {

namespace {

const QString placeName =
    R"((?:GPS|Gps)\w*|City|State|Province\w*|Country\w*|Sub[lL]ocation|Location\w*|WorldRegion|\w*(?:Latitude|Longitude|Longtitude|Altitude))";

/// As elements, and as attributes.
void removeProperties(QString& text, const QString& names) {
    const QString name = '(' + names + ')';
    text.remove(QRegularExpression('<' + name + R"((?:\s[^>]*?)?(?:/>|>.*?</\1\s*>))",
                                   QRegularExpression::DotMatchesEverythingOption));
    text.remove(QRegularExpression(R"(\s)" + name + R"(\s*=\s*("[^"]*"|'[^']*'))"));
}

} // namespace

bool namesAPlace(const QString& key) {
    static const QRegularExpression place("(?:^|:)(?:" + placeName + ")$");
    return key.contains(place);
}

QByteArray xmpWithoutLocation(const QByteArray& xmp) {
    QString text = QString::fromLatin1(xmp);
    removeProperties(text, R"((?!xmlns:)[\w.-]+:(?:)" + placeName + ')');
    return text.toLatin1();
}

QByteArray withoutAttachments(const QByteArray& xmp) {
    // Prefixes are the writer's choice, so they are found by their namespaces.
    static const QRegularExpression declaration(
        R"(\s+xmlns:([\w.-]+)\s*=\s*["']http://ns\.(adobe\.com/(hdr-gain-map|xmp/note)|apple\.com/HDRGainMap|)"
        R"(google\.com/photos/(1\.0/(container|depthmap|image)|dd))/[^"']*["'])");
    // Latin-1 carries any bytes there and back.
    QString text = QString::fromLatin1(xmp);
    QStringList names{R"(\w+:(?:MotionPhoto|MicroVideo|Thumbnails)\w*)"};
    for (auto matches = declaration.globalMatch(text); matches.hasNext() && names.size() < 32;)
        names << QRegularExpression::escape(matches.next().captured(1)) + R"(:[\w.-]+)";
    removeProperties(text, names.join('|'));
    return text.remove(declaration).toLatin1();
}

} // namespace texelview::io
