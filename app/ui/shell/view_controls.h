#pragma once

#include "ui/shell/commands.h"
#include "ui/viewport/view_input.h"

class QToolBar;

namespace texelview {

/// The views, the zoom, and the controls that belong to the view in use.
void addViewControls(QToolBar& bar, const Commands& commands, Workspace& workspace, ViewInput& input,
                     ImageView& view);

} // namespace texelview
