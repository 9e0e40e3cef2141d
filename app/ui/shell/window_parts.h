#pragma once

#include "model/files/saver.h"
#include "model/live/live_images.h"
#include "ui/viewport/view_input.h"
#include "ui/widgets/commands.h"

#include <QStatusBar>
#include <QToolBar>

// The bars and menus that have no state of their own.
namespace texelview {

/// The image being edited and the work under way; the device, the display path and the last run's time.
QStatusBar* makeStatusBar(ImageSet& images, EngineHost& engines, Opener& opener, Saver& saver,
                          ImageView& view);

/// The views, the zoom, and the controls that belong to the view in use.
void addViewControls(QToolBar& bar, const Commands& commands, ImageSet& images, ViewModel& viewModel,
                     ViewInput& input, ImageView& view);

/// The commands that change how images are shown, and those that compare them.
void fillViewMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, ViewInput& input);
void fillCompareMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, Comparison& comparison,
                     ViewInput& input);

/// Listening, pausing and keeping. `tcp` is where tev's clients were asked for, if they were.
void fillLiveMenu(CommandMenu& menu, LiveImages& live, const ImageSet& images,
                  const std::optional<TcpAddress>& tcp);

/// For the status bar: whether the window listens, and who is connected.
QWidget* makeLiveStatus(LiveImages& live);

} // namespace texelview
