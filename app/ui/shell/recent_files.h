#pragma once

#include "base/path.h"

#include <functional>

class QMenu;

namespace texelview {

/// Files, folders and comparisons, the latest first.
Paths recentFiles();
void addRecentFiles(const Paths& paths);

/// The menu lists them anew each time that it opens.
void showRecentFilesIn(QMenu* menu, const std::function<void(const Path&)>& open);

} // namespace texelview
