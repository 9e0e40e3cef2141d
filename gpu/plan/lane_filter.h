#pragma once

#include "math/rgba.h"

#include <valarray>
#include <vector>

namespace texel::detail {

/// A separable filter with its own weights for each of a pixel's four lanes.
struct LaneFilter {
    std::vector<math::Rgba> across;
    std::vector<math::Rgba> down;

    int radius() const { return int(across.size() / 2); }
};

using Taps = std::valarray<double>;

/// From -radius to radius.
Taps offsets(int radius);
Taps gaussian(const Taps& x, double variance);
Taps normalised(const Taps& weights);
std::vector<math::Rgba> inLanes(const Taps& r, const Taps& g, const Taps& b, const Taps& a);

} // namespace texel::detail
