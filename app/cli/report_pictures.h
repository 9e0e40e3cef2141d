#pragma once

#include "model/rank/pair_measurer.h"

#include <QString>

namespace texelview::cli {

/// A pair's wipe and map as HTML, with a ring around each of its worst places.
QString picturesOf(const PairMeasurer::Shown& pair, texel::MapKind map, double gain);

} // namespace texelview::cli
