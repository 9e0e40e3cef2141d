#pragma once

#include "model/view/workspace.h"

#include <QJsonArray>

namespace texelview {

// The lines under a cell's picture, each a list of pairs of a title and its text.

/// The place under the pointer, and the values there.
QJsonArray readoutOf(const Workspace& workspace);
/// What was measured, and its measures; empty while there are none.
QJsonArray figureLineOf(const Workspace& workspace);
QString remarksOf(const Workspace& workspace);

/// Where the pointer's place lies in the panes that it is not over, from 0 to 1 across the frame.
QJsonArray crosshairsOf(const Scene& scene, const ViewModel& viewModel);

} // namespace texelview
