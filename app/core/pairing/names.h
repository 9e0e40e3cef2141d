#pragma once

#include "base/path.h"

namespace texelview {

// What open files are called. Counterparts that each have a folder of their own all go by their folders.

/// The file's name, after as many of its folders as tell it from the others.
QString nameAmong(const Path& path, const Paths& all);
/// For a table or a figure: only those folders, or else the name, without an extension that says nothing.
QString methodAmong(const Path& path, const Paths& all);

} // namespace texelview
