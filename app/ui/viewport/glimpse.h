#pragma once

#include "model/files/opener.h"
#include "ui/viewport/image_view.h"

namespace texelview {

/// Covers the view with a small picture of the file that is being opened, until that has been drawn.
void addGlimpse(ImageView& view, const Opener& opener);

} // namespace texelview
