#include "steps/blur/gaussian.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace texel::detail {
namespace {

/// How much of the Gaussian may be cut off on each side. The worst case is a black square in white,
/// whose centre misses all four tails, where one level is the least light.
double tailAllowed(const Encoding& result) {
    const double level = result.depth == Depth::U8 ? 1 / 255.0 : 32 / 65535.0;
    double light = level;
    for (int channel = 0; channel < 3; ++channel)
        light = std::min(light, result.curve.toLinear(level, channel) - result.curve.toLinear(0, channel));
    return std::min(light / 5, 6e-5);
}

/// In sigmas.
double reachFor(double tail) {
    double reach = 3;
    while (std::erfc(reach / std::numbers::sqrt2) / 2 > tail)
        reach += 0.02;
    return reach;
}

int directRadius(double sigma, double tail) {
    int radius = int(std::ceil(7 * sigma));
    const double total = std::max(1.0, sigma * std::sqrt(2 * std::numbers::pi));
    for (double cut = 0; radius > 0; --radius) {
        cut += std::exp(-radius * radius / (2 * sigma * sigma)) / total;
        if (cut > tail)
            break;
    }
    return radius;
}

} // namespace

std::vector<Resample> gaussianResamples(Size size, double sigma, Edge edge,
                                        const Planner::Precision& precision, int widestDirect) {
    const auto& [result, headroom, isBounded] = precision;
    const double tail = std::max(tailAllowed(result) / headroom, 2e-10);
    const int radius = directRadius(sigma, tail);
    if (radius == 0)
        return {};
    const Leeway fine = isBounded && headroom == 1 ? Leeway::Fine : Leeway::None;
    // For 8 bits the grid below is coarser, and so is the faster way from a smaller radius on.
    const bool coarseLevels = result.depth == Depth::U8 && headroom == 1;
    if (radius <= (coarseLevels ? std::max(largestDirectRadius - 2, widestDirect) : largestDirectRadius)) {
        const auto direct = [&](int length) {
            return AxisFilter{Kernel::Gaussian, length, length, 0, 1, sigma, radius + 0.5, edge};
        };
        return {{direct(size.width), direct(size.height), fine}};
    }

    // Blur by sigma / sqrt(2) onto a coarse grid and again on the way back; the variances add up, and
    // the cost no longer depends on sigma. The two kernels together are the wanted one times a ripple of
    // 2 exp(-2 pi^2 (sigma / 2 spacing)^2): 0.16% for 8 bits, 0.003% or less otherwise. Being a factor, it
    // stays small in the dark tails. The grid runs past the image, which keeps the edge rule exact.
    const double spacing = sigma / (coarseLevels ? 1.2 : headroom == 1 ? 1.5 : 1.8);
    const double half = sigma / std::numbers::sqrt2;
    const double reach = half * reachFor(coarseLevels ? tail : tail / 4);
    const int margin = int(std::ceil(reach / spacing));
    const auto coarse = [&](int length) { return int(std::ceil(length / spacing)) + 2 * margin; };
    const auto down = [&](int length) {
        return AxisFilter{Kernel::Gaussian, length, coarse(length), -margin * spacing,
                          spacing,          half,   reach,          edge};
    };
    const auto up = [&](int length) {
        return AxisFilter{Kernel::Gaussian, coarse(length), length,         double(margin),
                          1 / spacing,      half / spacing, reach / spacing};
    };
    // A half cannot hold the darkest levels of a steeper curve.
    const Leeway leeway = coarseLevels && isBounded && tail > 5e-8 ? Leeway::Halves : fine;
    return {{down(size.width), down(size.height), leeway}, {up(size.width), up(size.height), leeway}};
}

} // namespace texel::detail
