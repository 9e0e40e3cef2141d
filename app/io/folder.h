#pragma once

#include "base/path.h"

#include <QStringList>

namespace texelview::io {

/// The names of the files whose extensions we read, in natural order (2 before 10). Hidden files are left
/// out. Throws when the folder cannot be listed.
Paths imagesIn(const Path& folder);

/// The same with subfolders. All paths are relative to the folder.
struct FolderTree {
    Paths images;
    /// Subfolders that cannot be listed, each with the line that says why.
    QList<std::pair<Path, QString>> unreadable;
    /// Links that lead back to where the walk has been, or above it.
    Paths linksNotFollowed;
};
FolderTree treeOf(const Path& folder);

/// It holds several DICOM files, with whatever names, and no other images or folders of them.
bool holdsOnlyDicom(const Path& folder);

/// Sorts in natural order.
QString naturalKey(const Path& path);
Paths inNaturalOrder(const Paths& names);

/// Whether any is among usualExtensions().
bool hasUsualType(const Paths& names);

/// Leaves only those, and gives a remark on the rest, if there were any.
QStringList keepUsualTypes(Paths& names, const Path& folder);

/// The paths, with each folder replaced by its images: by those of the usual types if it has any, unless all
/// types are asked for. A folder without images is an error. A batch passes `remarks`: it then gets no videos
/// unasked, and a remark on subfolders other than `output`.
Paths expandFolders(const Paths& paths, bool allTypes = false, QStringList* remarks = nullptr,
                    const Path& output = {});

/// Makes the folder, and those above it, if they are missing.
void makeFolder(const Path& folder);

} // namespace texelview::io
