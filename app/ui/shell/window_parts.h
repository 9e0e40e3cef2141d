#pragma once

#include "model/files/saver.h"
#include "model/live/live_images.h"
#include "ui/viewport/view_input.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/notice_bar.h"

#include <QToolBar>

// The bars and menus that have no state of their own.
namespace texelview {

/// The image being edited and the work under way, the display path and the device; or a notice in their
/// place.
QWidget* makeStatusBar(ImageSet& images, EngineHost& engines, Opener& opener, Saver& saver, ImageView& view,
                       NoticeBar& notices, QWidget* live);

/// The views, the zoom, and the controls that belong to the view in use.
void addViewControls(QToolBar& bar, const Commands& commands, ImageSet& images, ViewModel& viewModel,
                     ViewInput& input, ImageView& view);

/// The commands that change how images are shown, and those that compare them.
void fillViewMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, ViewInput& input);
void fillValuesMenu(CommandMenu& menu, ViewModel& viewModel, Looks& looks);
void fillCompareMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, Comparison& comparison,
                     ViewInput& input);

/// Listening, pausing and keeping. `tcp` is where tev's clients were asked for, if they were.
void fillLiveMenu(CommandMenu& menu, LiveImages& live, const ImageSet& images,
                  const std::optional<TcpAddress>& tcp);

/// For the status bar: whether the window listens, and who is connected.
QWidget* makeLiveStatus(LiveImages& live);

} // namespace texelview
