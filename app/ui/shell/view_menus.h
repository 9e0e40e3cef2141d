#pragma once

#include "model/session/workspace.h"
#include "ui/shell/commands.h"

namespace texelview {

class ViewInput;

/// The commands that change how images are shown, and those that compare them.
void fillViewMenu(QMenu* menu, Commands& commands, Workspace& workspace, ViewInput& input);
void fillCompareMenu(QMenu* menu, Commands& commands, Workspace& workspace, ViewInput& input);

} // namespace texelview
