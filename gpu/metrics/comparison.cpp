#include "metrics/comparison.h"

#include <cmath>
#include <numbers>
#include <valarray>

namespace texel::detail {
namespace {

using std::numbers::pi;
using Weights = std::valarray<double>;

Weights offsets(int radius) {
    Weights x(2 * radius + 1);
    for (int i = -radius; i <= radius; ++i)
        x[i + radius] = i;
    return x;
}

Weights gaussian(const Weights& x, double variance) {
    return std::exp(x * x / (-2 * variance));
}

Weights normalised(const Weights& weights) {
    return weights / weights.sum();
}

/// The positive weights sum to 1, and the negative ones to -1.
Weights balanced(Weights weights) {
    const double positive = (weights + std::abs(weights)).sum() / 2;
    const double negative = positive - weights.sum();
    for (double& weight : weights)
        weight /= weight > 0 ? positive : negative;
    return weights;
}

std::vector<math::Rgba> inLanes(const Weights& r, const Weights& g, const Weights& b, const Weights& a) {
    std::vector<math::Rgba> lanes(r.size());
    for (std::size_t i = 0; i < r.size(); ++i)
        lanes[i] = {float(r[i]), float(g[i]), float(b[i]), float(a[i])};
    return lanes;
}

} // namespace

void ErrorTotals::add(const ErrorTotals& part) {
    squaredError += part.squaredError;
    differing += part.differing;
    nonFinite += part.nonFinite;
    maxError = std::max(maxError, part.maxError);
    transparent |= part.transparent;
    outOfRange |= part.outOfRange;
}

LaneFilter ssimWindow() {
    const Weights window = normalised(gaussian(offsets(math::ssimRadius), 1.5 * 1.5));
    const auto lanes = inLanes(window, window, window, window);
    return {lanes, lanes};
}

FlipFilters::FlipFilters(double pixelsPerDegree) {
    // The paper gives each contrast sensitivity as a sqrt(pi / b) exp(-pi^2 degrees^2 / b).
    const auto variance = [&](double b) { return b / (2 * pi * pi) * pixelsPerDegree * pixelsPerDegree; };
    const Weights x = offsets(int(std::ceil(3 * std::sqrt(variance(0.04)))));
    const Weights luminance = normalised(gaussian(x, variance(0.0047)));
    const Weights redGreen = normalised(gaussian(x, variance(0.0053)));
    const Weights wide = gaussian(x, variance(0.04));
    const Weights narrow = gaussian(x, variance(0.025));
    const double wideMass = 34.1 * std::sqrt(pi / 0.04) * wide.sum() * wide.sum();
    const double narrowMass = 13.5 * std::sqrt(pi / 0.025) * narrow.sum() * narrow.sum();
    const double wideShare = wideMass / (wideMass + narrowMass);
    color = {inLanes(luminance, redGreen, normalised(wide) * wideShare, normalised(narrow) * (1 - wideShare)),
             inLanes(luminance, redGreen, normalised(wide), normalised(narrow))};

    // An edge is 0.082 degrees wide to the eye.
    const double sigma = 0.082 / 2 * pixelsPerDegree;
    Weights smooth = gaussian(x, sigma * sigma);
    smooth[std::abs(x) > std::ceil(3 * sigma)] = 0;
    smooth = normalised(smooth);
    const Weights edge = balanced(-x * smooth);
    const Weights point = balanced((x * x / (sigma * sigma) - 1.0) * smooth);
    feature = {inLanes(edge, smooth, point, smooth), inLanes(smooth, edge, smooth, point)};
}

} // namespace texel::detail
