#pragma once

#include "base/path.h"

#include <QImage>

#include <stop_token>

namespace texelview {

/// Throws for a file that cannot be read. Null for one that would take too much memory.
QImage thumbnailOf(const Path& path, QSize room, const std::stop_token& stop);

} // namespace texelview
