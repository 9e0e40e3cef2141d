#include "ui/shell/recent_files.h"

#include "base/messages.h"
#include "ui/dialogs/file_dialogs.h"

#include <QMenu>
#include <QSettings>
#include <QUrl>

namespace texelview {

Paths recentFiles() {
    Paths paths;
    for (const QString& entry : QSettings().value("recent").toStringList())
        paths << (entry.startsWith("file:") ? pathOf(QUrl(entry)) : entry);
    return paths;
}

void addRecentFiles(const Paths& paths) {
    QStringList recent;
    for (const Path& given : paths) {
        // Settings hold only text, so a name that is not UTF-8 is kept as a URL.
        const Path path = given.absolute();
        if (path.exists())
            recent << (path.shown() == path.stored()
                           ? path.stored()
                           : "file://" + QByteArray::fromStdString(path.bytes()).toPercentEncoding("/"));
    }
    recent << QSettings().value("recent").toStringList();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, 12));
}

void showRecentFilesIn(QMenu* menu, const std::function<void(const Path&)>& open) {
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, open] {
        menu->clear();
        for (const Path& path : recentFiles())
            menu->addAction(
                menu->fontMetrics().elidedText(path.shown(), Qt::ElideMiddle, 500).replace('&', "&&"), menu,
                [open, path] { open(path); });
        menu->addSeparator();
        menu->addAction(Text::tr("Clear the list"), menu, [] { QSettings().remove("recent"); })
            ->setEnabled(!recentFiles().isEmpty());
    });
}

} // namespace texelview
