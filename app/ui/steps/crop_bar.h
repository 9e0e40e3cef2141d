#pragma once

class QAction;
class QWidget;

namespace texelview {

class CropTool;

/// The crop tool's ratios, turns and angle. It shows itself while the tool is in use.
QWidget* makeCropBar(CropTool& tool, QAction* level);

} // namespace texelview
