#include "ui/desktop/translation.h"
#include "base/installation.h"

#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

#include <bit>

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
    places.insert(1, QString::fromStdString(installedPrefix() / "share"));
    const auto hasOurs = [](const QString& place) {
        return install("texelview", place + "/texelview/translations");
    };
    // Qt's own dialogs follow only then, so that the window is never in two languages.
    if (std::ranges::any_of(places, hasOurs))
        install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
}

QString typeText(const io::FileInfo& info) {
    if (info.pixelFormat.isData() || info.sampleDepth > texel::Depth::U16)
        return info.sampleType;
    const std::uint32_t white = info.pixelFormat.storedWhite;
    return Text::tr("%1-bit").arg(white != 0 ? int(std::bit_width(white))
                                             : 8 * traitsOf(info.sampleDepth).bytes);
}

QString channelsText(const io::FileInfo& info) {
    const bool areLetters = std::ranges::all_of(
        info.channelNames, [](const QString& name) { return name.size() == 1 && name[0].isLetter(); });
    return info.channelNames.join(areLetters ? "" : ", ");
}

QString windowText(const io::FileInfo& info) {
    const texel::Rect data = info.windows.data;
    const texel::Rect display = info.windows.display.value_or(data);
    if (display == data)
        return {};
    const QString corner =
        display.x == 0 && display.y == 0 ? QString() : Text::tr(" from %1, %2").arg(display.x).arg(display.y);
    return Text::tr("at %1, %2 in %3 × %4").arg(data.x).arg(data.y).arg(display.width).arg(display.height) +
           corner;
}

QStringList rangeModeLabels() {
    return {Text::tr("As needed"), Text::tr("Automatic"), Text::tr("By hand"), Text::tr("Off"),
            Text::tr("All values")};
}

QStringList colorMapLabels() {
    return {Text::tr("No colour map"), Text::tr("Viridis"), Text::tr("Magma"),     Text::tr("Turbo"),
            Text::tr("Diverging"),     Text::tr("Labels"),  Text::tr("Flow wheel")};
}

QStringList stretchLabels() {
    return {Text::tr("Linear"), Text::tr("Logarithmic"), Text::tr("Asinh")};
}

QStringList toneMapLabels() {
    return {Text::tr("No tone map"), Text::tr("Reinhard"), Text::tr("ACES")};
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
