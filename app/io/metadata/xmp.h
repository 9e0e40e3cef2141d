#pragma once

#include <QByteArray>
#include <QString>

namespace texelview::io {

/// Without what points to data outside the packet, such as a gain map or a video behind the picture, which no
/// output has.
QByteArray withoutAttachments(const QByteArray& xmp);

/// Of a property, with or without its prefix.
bool namesAPlace(const QString& key);
QByteArray xmpWithoutLocation(const QByteArray& xmp);

} // namespace texelview::io
