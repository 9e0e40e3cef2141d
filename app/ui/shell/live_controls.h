#pragma once

#include "model/live/live_images.h"
#include "ui/shell/commands.h"

namespace texelview {

/// Listening, pausing and keeping. `tcp` is where tev's clients were asked for, if they were.
void fillLiveMenu(QMenu* menu, Commands& commands, LiveImages& live, const ImageSet& images,
                  const std::optional<TcpAddress>& tcp);

/// For the status bar: whether the window listens, and who is connected.
QWidget* makeLiveStatus(const LiveImages& live);

} // namespace texelview
