#include "ui/shell/translation.h"

#include <texel/metrics.h>

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

namespace texelview {

namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Names)
};

bool install(const QString& name, const QString& folder) {
    auto translator = std::make_unique<QTranslator>(qApp);
    return translator->load(QLocale(), name, "_", folder) &&
           QCoreApplication::installTranslator(translator.release());
}

} // namespace

void installTranslation() {
    QStringList places = QStandardPaths::standardLocations(QStandardPaths::GenericDataLocation);
    places.insert(1, QCoreApplication::applicationDirPath() + "/../share");
    const auto hasOurs = [](const QString& place) {
        return install("texelview", place + "/texelview/translations");
    };
    // Qt's own dialogs follow only then, so that the window is never in two languages.
    if (std::ranges::any_of(places, hasOurs))
        install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
}

QString depthText(texel::Depth depth) {
    return std::array{Text::tr("8-bit"), Text::tr("16-bit"), Text::tr("float")}[int(depth)];
}

QStringList channelLabels() {
    return {Text::tr("All channels"), Text::tr("Red"),   Text::tr("Green"),
            Text::tr("Blue"),         Text::tr("Alpha"), Text::tr("Luminance")};
}

QStringList mapLabels() {
    QStringList labels;
    for (const texel::MapInfo& map : texel::mapCatalog())
        labels << engineWords(map.label);
    return labels;
}

} // namespace texelview
