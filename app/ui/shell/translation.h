#pragma once

#include <texel/image.h>

#include <QStringList>

#include <string_view>

namespace texelview {

/// Loads texelview_LANGUAGE.qm for the user's language, if there is one.
void installTranslation();

/// A label, help text or choice from the engine's description of a step, in the user's language.
QString stepWords(std::string_view english);

QString depthText(texel::Depth depth);

/// Indexed by texel::Channel, and by texel::MapKind.
QStringList channelLabels();
QStringList mapLabels();

} // namespace texelview
