#include "plan/axis_filter.h"

#include "math/edge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace texel::detail {
namespace {

/// An even function, sampled finely enough to be within 1e-7 between samples, as sin() and exp() are slow.
class SampledKernel {
public:
    template <typename Function>
    SampledKernel(int reach, Function function) : last_(reach * resolution), values_(last_ + 2) {
        for (std::size_t i = 0; i < values_.size(); ++i)
            values_[i] = function(double(i) / resolution);
    }

    double operator()(double x) const {
        const double position = std::abs(x) * resolution;
        const int below = std::min(int(position), last_);
        return values_[below] + (values_[below + 1] - values_[below]) * (position - below);
    }

private:
    static constexpr int resolution = 4096;
    int last_;
    std::vector<double> values_;
};

double sinc(double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

Span fold(Span span, int length, Edge edge) {
    const int last = span.first + span.count - 1;
    if (span.first >= 0 && last < length)
        return span;
    if (edge == Edge::Wrap)
        return span.count >= length ? Span{0, length} : span;
    int low = std::clamp(span.first, 0, length - 1);
    int high = std::clamp(last, 0, length - 1);
    if (edge == Edge::Mirror) {
        low = length;
        high = 0;
        for (int i = span.first; i <= std::min(last, span.first + 2 * length); ++i) {
            low = std::min(low, math::edgeIndex(i, length, edge));
            high = std::max(high, math::edgeIndex(i, length, edge));
        }
    }
    return {low, high - low + 1};
}

template <typename Function>
void fill(WeightTable& table, const AxisFilter& filter, Span outputs, const Function& kernel) {
    const int groupSize = table.groupSize;
    const int groupShift = std::countr_zero(unsigned(groupSize));
    const int length = filter.sourceLength;
    const double inverseWidth = 1 / filter.width;
    std::vector<double> raw(std::size_t(2 * filter.reach) + 3);
    std::vector<double> folded;
    for (int index = 0; index < outputs.count; ++index) {
        const int output = outputs.first + index;
        const Span taps = reachOf(filter, {output, 1});
        const double offset = taps.first + 0.5 - centreOf(filter, output);
        double sum = 0;
        for (int tap = 0; tap < taps.count; ++tap)
            sum += raw[tap] = kernel((offset + tap) * inverseWidth);
        const double normaliser = 1 / sum;

        const int group = index >> groupShift;
        const Span span = table.spans[group];
        float* weights =
            &table.weights[std::size_t(group) * table.stride * groupSize + (index & (groupSize - 1))];
        if (taps.first >= 0 && taps.first + taps.count <= length && taps.first >= span.first) {
            weights += std::ptrdiff_t(taps.first - span.first) * groupSize;
            for (int tap = 0; tap < taps.count; ++tap)
                weights[tap * groupSize] = float(raw[tap] * normaliser);
            continue;
        }
        folded.assign(span.count, 0);
        for (int tap = 0; tap < taps.count; ++tap)
            if (const int pixel = math::edgeIndex(taps.first + tap, length, filter.edge); pixel >= 0)
                folded[math::floorModulo(pixel - span.first, length)] += raw[tap];
        for (int tap = 0; tap < span.count; ++tap)
            weights[tap * groupSize] = float(folded[tap] * normaliser);
    }
}

} // namespace

AxisFilter identityFilter(int length) {
    return {.sourceLength = length, .length = length};
}

AxisFilter scalingFilter(Filter filter, int sourceLength, int length, double origin, double step, Edge edge) {
    if (origin == 0 && step == 1 && length == sourceLength)
        return identityFilter(length);
    constexpr Kernel kernels[]{Kernel::Nearest, Kernel::Tent, Kernel::CatmullRom, Kernel::Lanczos};
    const double width = filter == Filter::Nearest ? 1 : std::max(step, 1.0);
    return {kernels[int(filter)],
            sourceLength,
            length,
            origin,
            step,
            width,
            width * math::tapCount(filter) / 2,
            edge};
}

Span sourceSpan(const AxisFilter& filter, Span outputs) {
    return fold(reachOf(filter, outputs), filter.sourceLength, filter.edge);
}

WeightTable spansOf(const AxisFilter& filter, Span outputs, int groupSize) {
    WeightTable table{.groupSize = groupSize};
    table.spans.reserve(outputs.count / groupSize + 1);
    for (int done = 0; done < outputs.count; done += groupSize) {
        table.spans.push_back(
            sourceSpan(filter, {outputs.first + done, std::min(groupSize, outputs.count - done)}));
        table.stride = std::max(table.stride, table.spans.back().count);
    }
    return table;
}

WeightTable tabulate(const AxisFilter& filter, Span outputs, int groupSize) {
    WeightTable table = spansOf(filter, outputs, groupSize);
    table.weights.resize(table.spans.size() * table.stride * groupSize);

    switch (filter.kernel) {
    case Kernel::Nearest: fill(table, filter, outputs, [](double) { return 1.0; }); break;
    case Kernel::Tent: fill(table, filter, outputs, [](double x) { return 1 - std::abs(x); }); break;
    case Kernel::CatmullRom: fill(table, filter, outputs, [](double x) { return catmullRom(x); }); break;
    case Kernel::Area:
        fill(table, filter, outputs,
             [&](double x) { return std::min(filter.reach - std::abs(x), filter.step); });
        break;
    case Kernel::Lanczos: {
        static const SampledKernel lanczos(3, [](double x) { return sinc(x) * sinc(x / 3); });
        fill(table, filter, outputs, lanczos);
        break;
    }
    case Kernel::Gaussian: {
        static const SampledKernel gaussian(8, [](double x) { return x < 8 ? std::exp(-x * x / 2) : 0; });
        fill(table, filter, outputs, gaussian);
        break;
    }
    }
    return table;
}

} // namespace texel::detail
