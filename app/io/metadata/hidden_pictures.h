#pragma once

#include <QByteArray>

namespace texelview::io {

/// Whether an image file lies anywhere in the bytes: as it is, or written in base64 or hex.
bool holdsPicture(const QByteArray& bytes);

/// Whether they hold enough that is not plain text for a picture in an encoding that we cannot tell.
bool hasRoomForPicture(const QByteArray& bytes);

} // namespace texelview::io
