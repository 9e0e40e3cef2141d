#pragma once

#include "io/image_file.h"

namespace texelview::io {

/// Without coordinates and place names, wherever they are kept.
Metadata withoutLocation(Metadata metadata);

} // namespace texelview::io
