#pragma once

#include "model/workspace.h"
#include "ui/commands.h"

class QToolBar;

namespace texelview {

class ImageView;
class ViewInput;

/// The commands that change how images are shown, and those that compare them.
void fillViewMenu(QMenu* menu, Commands& commands, Workspace& workspace, ViewInput& input);
void fillCompareMenu(QMenu* menu, Commands& commands, Workspace& workspace, ViewInput& input);

/// The views, the zoom, and the controls that belong to the view in use.
void addViewControls(QToolBar& bar, const Commands& commands, Workspace& workspace, ViewInput& input,
                     ImageView& view);

} // namespace texelview
