#include "texel/pair.h"

#include <algorithm>
#include <cmath>

namespace texel {

MetricList inCatalogOrder(const MetricList& metrics) {
    MetricList all = knownMetrics();
    std::erase_if(all, [&](const MetricInfo* metric) { return std::ranges::count(metrics, metric) == 0; });
    return all;
}

MetricList withStandardMetrics(const MetricList& more) {
    MetricList all = more;
    for (const MetricInfo& metric : metricCatalog())
        if (metric.isStandard)
            all.push_back(&metric);
    return inCatalogOrder(all);
}

std::optional<double> Measures::operator[](std::string_view key) const {
    const auto found = std::ranges::find(values, key, [](const auto& each) { return each.first->key; });
    return found == values.end() ? std::nullopt : found->second;
}

Measures pooled(const std::vector<std::pair<Measures, int>>& parts, std::int64_t differingPixels) {
    Measures all = parts[0].first;
    double samples = parts[0].second * double(all.errors.countedPixels);
    for (const auto& [part, count] : std::span(parts).subspan(1)) {
        const double own = count * double(part.errors.countedPixels);
        samples += own;
        const double share = own > 0 ? own / samples : 0;
        for (auto& [metric, value] : all.values) {
            const std::optional<double> other = part[metric->key];
            if (!value || !other) {
                value = value ? value : other;
                continue;
            }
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
        all.isClipped |= part.isClipped;
        all.failures.insert(part.failures.begin(), part.failures.end());
        all.missingPixels = std::max(all.missingPixels, part.missingPixels);
        all.range = all.range ? all.range : part.range;
    }
    all.errors.differingPixels = differingPixels;
    for (auto& [metric, value] : all.values)
        if (all.failures.contains(metric->key))
            value.reset();
        else if (metric->notation == Notation::PixelCount)
            value = double(differingPixels);
    return all;
}

Threshold::Verdict Threshold::verdictOn(const Measures& measures) const {
    const std::optional<double> value = measures[metric->key];
    const double slack = limit == metric->whenIdentical ? 0 : metric->slack;
    // Too small for a metric, or with nothing that counts, a pair can only vouch for itself by being
    // identical.
    const bool holds = !value
                           ? measures.errors.differingPixels == 0 && !measures.failures.contains(metric->key)
                       : isLeast ? *value + slack >= limit
                                 : *value - slack <= limit;
    if (!holds)
        return Verdict::Broken;
    return measures.errors.nonFinitePixels > 0 ? Verdict::BrokenByNonFinite : Verdict::Holds;
}

} // namespace texel
