#pragma once

#include "model/document/image_set.h"

class QWidget;

namespace texelview {

/// What the file of the image being edited says about itself.
QWidget* makeMetadataPanel(ImageSet& images);

} // namespace texelview
