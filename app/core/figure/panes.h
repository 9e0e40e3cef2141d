#pragma once

#include "core/saved/saved_comparison.h"

namespace texelview {

// Which pictures a grid, a ranking and a figure hold, and what they are called.

/// The reference first.
std::vector<ImageRequest> panesOf(const SavedComparison& saved);
/// Whether that image's original comes before it, as a noisy one does when a clean one is the reference.
bool addsOriginal(const std::vector<ImageRequest>& images, int index, const ImageRequest& reference);
/// Each one's own label, or else its method and what its steps set.
QStringList labelsOf(const std::vector<ImageRequest>& panes);

} // namespace texelview
