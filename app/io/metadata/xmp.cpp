#include "io/metadata/xmp.h"

#include <QRegularExpression>
#include <QString>

namespace texelview::io {

QByteArray withoutAttachments(const QByteArray& xmp) {
    // Prefixes are the writer's choice, so they are found by their namespaces.
    static const QRegularExpression declaration(
        R"(\s+xmlns:([\w.-]+)\s*=\s*["']http://ns\.(adobe\.com/(hdr-gain-map|xmp/note)|apple\.com/HDRGainMap|)"
        R"(google\.com/photos/(1\.0/(container|depthmap|image)|dd))/[^"']*["'])");
    // Latin-1 carries any bytes there and back.
    QString text = QString::fromLatin1(xmp);
    QStringList names{R"(\w+:(?:MotionPhoto|MicroVideo)\w*)"};
    for (auto matches = declaration.globalMatch(text); matches.hasNext() && names.size() < 32;)
        names << QRegularExpression::escape(matches.next().captured(1)) + R"(:[\w.-]+)";
    const QString name = '(' + names.join('|') + ')';
    text.remove(QRegularExpression('<' + name + R"((?:\s[^>]*?)?(?:/>|>.*?</\1\s*>))",
                                   QRegularExpression::DotMatchesEverythingOption));
    text.remove(QRegularExpression(R"(\s)" + name + R"(\s*=\s*("[^"]*"|'[^']*'))"));
    return text.remove(declaration).toLatin1();
}

} // namespace texelview::io
