#pragma once

#include "core/pairs/measures.h"

namespace texelview {

/// What the numbers come to, in a few plain words. The manual gives its rules of thumb.
QString verdictOf(const PairMeasures& measures);

} // namespace texelview
