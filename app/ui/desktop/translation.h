#pragma once

#include "base/messages.h"
#include "io/image_file.h"

namespace texelview {

/// Loads texelview_LANGUAGE.qm for the user's language, if there is one.
void installTranslation();

/// "8-bit", "12-bit" or "float16".
QString typeText(const io::FileInfo& info);

/// "RGBA", or "nx, ny, nz".
QString channelsText(const io::FileInfo& info);

/// Where an OpenEXR file's pixels lie in its display window; empty if they fill it.
QString windowText(const io::FileInfo& info);

/// Indexed by texel::Channel, MapKind, ColorMap and ToneMap.
QStringList channelLabels();
QStringList mapLabels();
QStringList rangeModeLabels();
QStringList colorMapLabels();
QStringList stretchLabels();
QStringList toneMapLabels();

} // namespace texelview
