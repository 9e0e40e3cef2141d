#pragma once

#include "core/sources/source.h"

namespace texelview {

// Frames that come from no file.

Frame pastedFrame(texel::Image pixels);
Frame pastedFrame(io::ImageFile file);
/// From the contents of a file with that extension, which it keeps.
Frame encodedFrame(const QByteArray& contents, const QString& extension, const io::ReadOptions& options);

/// A name under which such a frame can be kept: each source has its own.
Path pastedFileName(const Frame& frame);
/// With all its frames, to a path that ends in that name. Gives the part of that file which it is.
io::Part writePasted(const Path& path, const Frame& frame);

} // namespace texelview
