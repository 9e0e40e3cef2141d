#pragma once

#include "model/document/image_set.h"
#include "model/session/saved_comparison.h"

namespace texelview {

SavedComparison snapshotOf(const ImageSet& images, const ViewState& view);

} // namespace texelview
