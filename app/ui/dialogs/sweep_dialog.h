#pragma once

#include "model/document/image_set.h"

class QWidget;

namespace texelview {

/// Asks for a setting and its values, and makes a variant of the image being edited for each.
void askToSweep(QWidget* parent, ImageSet& images);

} // namespace texelview
