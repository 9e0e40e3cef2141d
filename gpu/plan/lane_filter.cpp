#include "plan/lane_filter.h"

namespace texel::detail {

Taps offsets(int radius) {
    Taps x(2 * radius + 1);
    for (int i = -radius; i <= radius; ++i)
        x[i + radius] = i;
    return x;
}

Taps gaussian(const Taps& x, double variance) {
    return std::exp(x * x / (-2 * variance));
}

Taps normalised(const Taps& weights) {
    return weights / weights.sum();
}

std::vector<math::Rgba> inLanes(const Taps& r, const Taps& g, const Taps& b, const Taps& a) {
    std::vector<math::Rgba> lanes(r.size());
    for (std::size_t i = 0; i < r.size(); ++i)
        lanes[i] = {float(r[i]), float(g[i]), float(b[i]), float(a[i])};
    return lanes;
}

} // namespace texel::detail
