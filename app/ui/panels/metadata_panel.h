#pragma once

#include "model/session/workspace.h"

class QWidget;

namespace texelview {

/// What the file of the image being edited says about itself.
QWidget* makeMetadataPanel(Workspace& workspace);

} // namespace texelview
