#pragma once

#include "model/session/saver.h"
#include "model/sources/opener.h"
#include "ui/viewport/image_view.h"

#include <QStatusBar>

namespace texelview {

/// The image being edited and the work under way; the device, the display path and the last run's time.
QStatusBar* makeStatusBar(Workspace& workspace, Opener& opener, Saver& saver, ImageView& view);

} // namespace texelview
