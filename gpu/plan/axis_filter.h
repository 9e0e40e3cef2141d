#pragma once

#include "math/interpolation.h"

#include <vector>

namespace texel::detail {

/// Area weighs each pixel by how much of it a sample covers.
enum class Kernel { Nearest, Tent, CatmullRom, Lanczos, Gaussian, Area };

/// One axis of a separable filter. Scaling, blurring and the view all come down to two of these.
struct AxisFilter {
    Kernel kernel = Kernel::Nearest;
    int sourceLength = 0;
    int length = 0;
    /// Output i samples the source at origin + (i + 0.5) * step.
    double origin = 0;
    double step = 1;
    /// Source pixels to one unit of the kernel: its widening, or a Gaussian's sigma.
    double width = 1;
    /// Source pixels from a sample past which weights count as zero.
    double reach = 0.5;
    Edge edge = Edge::Clamp;

    bool operator==(const AxisFilter&) const = default;
};

/// The largest radius of a Gaussian that has kernels of its own.
constexpr int largestDirectRadius = 12;

AxisFilter identityFilter(int length);
/// Widens the kernel when `step` is above 1.
AxisFilter scalingFilter(Filter filter, int sourceLength, int length, double origin, double step, Edge edge);

/// A run of source pixels. Under Edge::Wrap it may lie outside the source, and counts modulo its length.
struct Span {
    int first = 0;
    int count = 0;
};

/// The weights of an axis, with the edge rule folded in. Outputs come in groups that share a span, so
/// that a kernel can spend one loaded pixel on all of a group.
struct WeightTable {
    /// A power of two.
    int groupSize = 1;
    /// The longest span.
    int stride = 0;
    std::vector<Span> spans;
    /// Indexed [group][tap, up to stride][output in the group].
    std::vector<float> weights;
};

/// The first group starts with the first of `outputs`.
WeightTable tabulate(const AxisFilter& filter, Span outputs, int groupSize);
/// The same without its weights.
WeightTable spansOf(const AxisFilter& filter, Span outputs, int groupSize);

template <typename Number>
TEXEL_SHARED Number catmullRom(Number position) {
    const Number x = position < 0 ? -position : position;
    return x < 1 ? ((3 * x - 5) * x * x + 2) / 2 : ((5 - x) * x / 2 - 4) * x + 2;
}

/// Rounded after the product on both back ends, so that they agree on a sample's taps.
TEXEL_SHARED double centreOf(const AxisFilter& filter, int output) {
#ifdef __CUDA_ARCH__
    return filter.origin + __dmul_rn(output + 0.5, filter.step);
#else
    return filter.origin + (output + 0.5) * filter.step;
#endif
}

/// The pixels within reach of a run of outputs, before the edge rule.
TEXEL_SHARED Span reachOf(const AxisFilter& filter, Span outputs) {
    // Without SSE4.1, std::floor is several times slower.
    const auto floorOf = [](double value) { return int(value) - (value < int(value)); };
    const double low = centreOf(filter, outputs.first);
    const double high = centreOf(filter, outputs.first + outputs.count - 1);
    const bool nearest = filter.kernel == Kernel::Nearest;
    const int first = floorOf(nearest ? low + math::nearestNudge : low - filter.reach + 0.5);
    const int last = nearest ? floorOf(high + math::nearestNudge) : -floorOf(1.5 - high - filter.reach);
    return {first, last - first + 1};
}

/// The source pixels that a run of outputs reads.
Span sourceSpan(const AxisFilter& filter, Span outputs);

} // namespace texel::detail
