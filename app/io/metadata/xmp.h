#pragma once

#include <QByteArray>

namespace texelview::io {

/// Without what points to data outside the packet, such as a gain map or a video behind the picture, which no
/// output has.
QByteArray withoutAttachments(const QByteArray& xmp);

} // namespace texelview::io
