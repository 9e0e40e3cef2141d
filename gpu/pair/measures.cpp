#include "texel/pair.h"

#include <algorithm>
#include <cmath>

namespace texel {

MetricList withStandardMetrics(const MetricList& more) {
    MetricList all;
    for (const MetricInfo& metric : metricCatalog())
        if (metric.isStandard || std::ranges::count(more, &metric) > 0)
            all.push_back(&metric);
    return all;
}

std::optional<double> Measures::operator[](std::string_view key) const {
    const auto found = std::ranges::find(values, key, [](const auto& each) { return each.first->key; });
    return found == values.end() ? std::nullopt : found->second;
}

Measures pooled(const std::vector<std::pair<Measures, int>>& parts, std::int64_t differingPixels) {
    Measures all = parts[0].first;
    double channels = parts[0].second;
    for (const auto& [part, count] : std::span(parts).subspan(1)) {
        const double share = count / (channels += count);
        for (auto& [metric, value] : all.values) {
            const std::optional<double> other = part[metric->key];
            if (!value || !other)
                continue;
            const auto power = [](double decibels) { return std::pow(10, -decibels / 10); };
            switch (metric->pooling) {
            case Pooling::Worst:
                value =
                    metric->better == Better::Higher ? std::min(*value, *other) : std::max(*value, *other);
                break;
            case Pooling::Mean: value = std::lerp(*value, *other, share); break;
            case Pooling::MeanPower:
                value = -10 * std::log10(std::lerp(power(*value), power(*other), share));
                break;
            }
        }
        all.nonFiniteAt = all.errors.nonFinitePixels > 0 ? all.nonFiniteAt : part.nonFiniteAt;
        all.errors.nonFinitePixels =
            std::min(all.errors.nonFinitePixels + part.errors.nonFinitePixels, differingPixels);
        all.errors.outOfRange |= part.errors.outOfRange;
    }
    all.errors.differingPixels = differingPixels;
    for (auto& [metric, value] : all.values)
        if (metric->notation == Notation::PixelCount)
            value = double(differingPixels);
    return all;
}

Threshold::Verdict Threshold::verdictOn(const Measures& measures) const {
    const std::optional<double> value = measures[metric->key];
    const double slack = limit == metric->whenIdentical ? 0 : metric->slack;
    // Too small for a metric, a pair can only vouch for itself by being identical.
    const bool holds = !value    ? measures.errors.differingPixels == 0
                       : isLeast ? *value + slack >= limit
                                 : *value - slack <= limit;
    if (!holds)
        return Verdict::Broken;
    return measures.errors.nonFinitePixels > 0 ? Verdict::BrokenByNonFinite : Verdict::Holds;
}

} // namespace texel
