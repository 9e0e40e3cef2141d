#pragma once

#include "model/document/image_set.h"
#include "model/session/engine_host.h"
#include "model/session/saver.h"
#include "model/sources/opener.h"
#include "ui/viewport/image_view.h"

#include <QStatusBar>

namespace texelview {

/// The image being edited and the work under way; the device, the display path and the last run's time.
QStatusBar* makeStatusBar(ImageSet& images, EngineHost& engines, Opener& opener, Saver& saver,
                          ImageView& view);

} // namespace texelview
