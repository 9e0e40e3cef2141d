#pragma once

#include "model/document/image_set.h"
#include "model/view/view_model.h"
#include "ui/shell/commands.h"
#include "ui/viewport/view_input.h"

class QToolBar;

namespace texelview {

/// The views, the zoom, and the controls that belong to the view in use.
void addViewControls(QToolBar& bar, const Commands& commands, ImageSet& images, ViewModel& viewModel,
                     ViewInput& input, ImageView& view);

} // namespace texelview
