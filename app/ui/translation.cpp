#include "ui/translation.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

namespace texelview {

namespace {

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

QString stepWords(std::string_view english) {
    return QCoreApplication::translate("Steps", std::string(english).c_str());
}

QString depthText(texel::Depth depth) {
    const char* const names[]{QT_TRANSLATE_NOOP("Depth", "8-bit"), QT_TRANSLATE_NOOP("Depth", "16-bit"),
                              QT_TRANSLATE_NOOP("Depth", "float")};
    return QCoreApplication::translate("Depth", names[int(depth)]);
}

} // namespace texelview
