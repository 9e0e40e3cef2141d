#pragma once

#include "model/document/image_set.h"
#include "ui/widgets/commands.h"

// The dialogs that one call runs.
namespace texelview {

/// In a window of its own, beside which work goes on.
void showManual(QWidget* parent);
void showAbout(QWidget* parent);

/// A searchable list of every command with its keys. It runs the one that is chosen.
void showCommandPalette(QWidget* parent, const Commands& commands);

/// Asks for a setting and its values, and makes a variant of the image being edited for each.
void askToSweep(QWidget* parent, ImageSet& images);

} // namespace texelview
