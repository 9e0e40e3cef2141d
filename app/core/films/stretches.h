#pragma once

#include "core/batch/backend_choice.h"
#include "io/image/description.h"

namespace texelview {

// A decoder goes through a video in order, and uses one of a GPU's engines. So a film is cut into stretches,
// each with its own decoders.

/// How many stretches of these films are worth going through at once.
int stretchesAtOnce(const std::vector<io::FileInfo>& films, const CommandEngine& engine);

/// The frames that are decoded in vain to start at this one, and at the one before, which a metric may want.
int costOfStart(const io::FileInfo& film, int frame);

/// Where stretches of about equal length start, from 0, given that cost at each place. There are fewer where
/// a start would cost more than it gains.
std::vector<int> cheapestStarts(const std::vector<int>& costs, int stretches);

} // namespace texelview
