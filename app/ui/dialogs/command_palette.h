#pragma once

#include "ui/shell/commands.h"

namespace texelview {

/// A searchable list of every command with its keys. It runs the one that is chosen.
void showCommandPalette(QWidget* parent, const Commands& commands);

} // namespace texelview
