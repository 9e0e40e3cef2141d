#include "texel/error.h"
#include "texel/step.h"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

/// From the two intervals at an end, kept from overshooting.
double endSlope(double width, double nextWidth, double secant, double nextSecant) {
    const double slope = ((2 * width + nextWidth) * secant - width * nextSecant) / (width + nextWidth);
    if (slope * secant <= 0)
        return 0;
    return secant * nextSecant < 0 && std::abs(slope) > 3 * std::abs(secant) ? 3 * secant : slope;
}

} // namespace

std::vector<float> sampleCurve(std::span<const double> points, int count) {
    if (points.empty() || count < 2)
        throw Error("a curve needs two or more points, and samples");
    validate(makeStep(StepKind::Curve, {points.begin(), points.end()}));
    const int intervals = int(points.size()) / 2 - 1;
    const auto x = [&](int i) { return points[2 * i]; };
    const auto y = [&](int i) { return points[2 * i + 1]; };
    const auto width = [&](int i) { return x(i + 1) - x(i); };
    const auto secant = [&](int i) { return (y(i + 1) - y(i)) / width(i); };

    // Fritsch and Butland's slopes: a weighted harmonic mean of the secants, and flat at a turn.
    std::vector<double> slopes(intervals + 1, secant(0));
    for (int i = 1; i < intervals; ++i) {
        const double before = 2 * width(i) + width(i - 1);
        const double after = width(i) + 2 * width(i - 1);
        slopes[i] = secant(i - 1) * secant(i) > 0
                        ? (before + after) / (before / secant(i - 1) + after / secant(i))
                        : 0;
    }
    if (const int last = intervals - 1; last > 0) {
        slopes.front() = endSlope(width(0), width(1), secant(0), secant(1));
        slopes.back() = endSlope(width(last), width(last - 1), secant(last), secant(last - 1));
    }

    std::vector<float> samples(count);
    for (int sample = 0, i = 0; sample < count; ++sample) {
        const double at = double(sample) / (count - 1);
        while (i + 1 < intervals && at > x(i + 1))
            ++i;
        const double t = std::clamp((at - x(i)) / width(i), 0.0, 1.0);
        const double bend = (slopes[i] - secant(i)) * (1 - t) - (slopes[i + 1] - secant(i)) * t;
        samples[sample] = float(std::lerp(y(i), y(i + 1), t) + width(i) * t * (1 - t) * bend);
    }
    return samples;
}

} // namespace texel
