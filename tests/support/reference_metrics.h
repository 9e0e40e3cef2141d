#pragma once

#include <texel/metrics.h>

// The metrics in double, straight from their definitions, with whole two-dimensional windows.
namespace reference {

struct Metrics {
    texel::PixelErrors errors;
    std::optional<double> ssim;
    double flip = 0;
};

Metrics measure(const texel::Image& a, const texel::Image& b, double pixelsPerDegree = 67);

} // namespace reference
