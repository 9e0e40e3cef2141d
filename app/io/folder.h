#pragma once

#include <QStringList>

#include <array>
#include <vector>

namespace texelview::io {

/// The files whose extensions we read, as paths relative to the folder, in natural order (2 before 10).
/// Hidden files are left out. Throws when the folder cannot be listed.
QStringList imagesIn(const QString& folder, bool withSubfolders = false);

bool isNaturallyBefore(const QString& a, const QString& b);

/// One name from each of two folders; empty where that folder has no match.
using NamePair = std::array<QString, 2>;

/// In natural order. By name; and what is left over, by name without the extension, so that a.png meets
/// a.jpg.
std::vector<NamePair> pairByName(const QStringList& inA, const QStringList& inB);

/// The paths, with each folder replaced by its images. A folder without any is an error.
QStringList expandFolders(const QStringList& paths);

/// Makes the folder, and those above it, if they are missing.
void makeFolder(const QString& folder);

/// Whether both names lead to one existing file.
bool isSameFile(const QString& a, const QString& b);

} // namespace texelview::io
