#pragma once

#include "model/opener.h"
#include "model/saver.h"
#include "ui/image_view.h"

#include <QStatusBar>

namespace texelview {

/// The image being edited and the work under way; the device, the display path and the last run's time.
QStatusBar* makeStatusBar(Workspace& workspace, Opener& opener, Saver& saver, ImageView& view);

} // namespace texelview
