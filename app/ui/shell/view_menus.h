#pragma once

#include "model/compare/comparison.h"
#include "model/document/image_set.h"
#include "model/view/view_model.h"
#include "ui/shell/commands.h"

namespace texelview {

class ViewInput;

/// The commands that change how images are shown, and those that compare them.
void fillViewMenu(QMenu* menu, Commands& commands, ImageSet& images, ViewModel& viewModel, ViewInput& input);
void fillCompareMenu(QMenu* menu, Commands& commands, ImageSet& images, ViewModel& viewModel,
                     Comparison& comparison, ViewInput& input);

} // namespace texelview
