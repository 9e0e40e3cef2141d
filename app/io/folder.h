#pragma once

#include <QStringList>

namespace texelview::io {

/// The files whose extensions we read, as paths relative to the folder, in natural order (2 before 10).
/// Hidden files are left out. Throws when the folder cannot be listed.
QStringList imagesIn(const QString& folder, bool withSubfolders = false);

/// The paths, with each folder replaced by its images. A folder without any is an error.
QStringList expandFolders(const QStringList& paths);

/// Makes the folder, and those above it, if they are missing.
void makeFolder(const QString& folder);

/// Whether both names lead to one existing file.
bool isSameFile(const QString& a, const QString& b);

} // namespace texelview::io
