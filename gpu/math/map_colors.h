#pragma once

#include "math/rgba.h"

namespace texel::math {

/// From an error to its colour in a map.
struct MapColors {
    float gain;
    bool isSigned;
    unsigned colors[256];

    TEXEL_SHARED unsigned operator()(float error) const {
        const float unit = isSigned ? 0.5F + error * gain / 2 : (error < 0 ? -error : error) * gain;
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
        return colors[int(saturate(unit) * 255 + 0.5F)];
    }
    bool operator==(const MapColors&) const = default;
};

} // namespace texel::math
