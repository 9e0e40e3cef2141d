#include "ui/recent_files.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QMenu>
#include <QSettings>

namespace texelview {

QStringList recentFiles() {
    return QSettings().value("recent").toStringList();
}

void addRecentFiles(const QStringList& paths) {
    QStringList recent;
    for (const QString& path : paths)
        if (QFileInfo::exists(path))
            recent << QFileInfo(path).absoluteFilePath();
    recent << recentFiles();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, 12));
}

void showRecentFilesIn(QMenu* menu, const std::function<void(const QString&)>& open) {
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, open] {
        menu->clear();
        for (const QString& path : recentFiles())
            menu->addAction(menu->fontMetrics().elidedText(path, Qt::ElideMiddle, 500).replace('&', "&&"),
                            menu, [open, path] { open(path); });
        menu->addSeparator();
        menu->addAction(QCoreApplication::translate("RecentFiles", "Clear the list"), menu,
                        [] { QSettings().remove("recent"); })
            ->setEnabled(!recentFiles().isEmpty());
    });
}

} // namespace texelview
