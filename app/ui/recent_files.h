#pragma once

#include <QStringList>

#include <functional>

class QMenu;

namespace texelview {

/// Files, folders and comparisons, the latest first.
QStringList recentFiles();
void addRecentFiles(const QStringList& paths);

/// The menu lists them anew each time that it opens.
void showRecentFilesIn(QMenu* menu, const std::function<void(const QString&)>& open);

} // namespace texelview
