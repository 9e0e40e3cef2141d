#pragma once

#include "base/messages.h"

#include <texel/image.h>

#include <QStringList>

#include <string_view>

namespace texelview {

/// Loads texelview_LANGUAGE.qm for the user's language, if there is one.
void installTranslation();

QString depthText(texel::Depth depth);

/// Indexed by texel::Channel, and by texel::MapKind.
QStringList channelLabels();
QStringList mapLabels();

} // namespace texelview
