// What the facade says of metrics, which it learns from their definitions.

#include "metrics/definition.h"

#include "texel/error.h"

#include <algorithm>

namespace texel {

using namespace detail;

std::span<const MetricInfo> metricCatalog() {
    static const std::vector<MetricInfo> catalog = [] {
        std::vector<MetricInfo> all;
        std::ranges::transform(metricDefinitions(), std::back_inserter(all), &MetricDefinition::describe);
        return all;
    }();
    return catalog;
}

MetricList knownMetrics() {
    MetricList all;
    for (const MetricInfo& metric : metricCatalog())
        all.push_back(&metric);
    std::ranges::copy(pythonMetrics(), std::back_inserter(all));
    return all;
}

const MetricInfo& metricNamed(std::string_view key) {
    const MetricList all = knownMetrics();
    const auto found = std::ranges::find(all, key, &MetricInfo::key);
    const MetricInfo* metric = found != all.end() ? *found : functionMetric(key);
    if (!metric)
        throw Error("there is no metric \"" + std::string(key) + '"');
    return *metric;
}

std::span<const MapInfo> mapCatalog() {
    static const std::vector<MapInfo> catalog = [] {
        std::vector<MapInfo> all;
        for (const MetricInfo& metric : metricCatalog())
            all.insert(all.end(), metric.maps.begin(), metric.maps.end());
        return all;
    }();
    return catalog;
}

bool haveLikeChannels(const Format& a, const Format& b) {
    if (a.isData() == b.isData())
        return !a.isData() || a.channels == b.channels;
    const int data = a.isData() ? a.channels : b.channels;
    const auto own = int((a.isData() ? b : a).ownChannels().size());
    return own == data || own * data == 3;
}

Measurer::Measurer(const Engine& engine, const Surface& a, const Surface& b, const MeasureOptions& options)
    : surveyor_(std::make_shared<Surveyor>(engine, a, b, options)) {}

const PixelErrors& Measurer::errors() {
    return surveyor_->errors();
}

std::optional<double> Measurer::value(std::string_view key) {
    const MetricInfo& metric = metricNamed(key);
    const bool hasValues = surveyor_->countedPixels() > 0 || metric.notation == Notation::PixelCount;
    if (!hasValues || !Size{metric.leastSide, metric.leastSide}.fitsIn(surveyor_->size()))
        return {};
    const double value = metric.isInPython
                             ? measureInPython(metric, *surveyor_)
                             : metricDefinitions()[&metric - metricCatalog().data()]->measure(*surveyor_);
    return std::isnan(value) ? std::nullopt : std::optional(value);
}

bool Measurer::clips(std::string_view key) {
    const MetricInfo& metric = metricNamed(key);
    return !metric.isInPython && metricDefinitions()[&metric - metricCatalog().data()]->clips(*surveyor_);
}

std::optional<Interval> Measurer::range() {
    return surveyor_->range();
}

Surface Measurer::map(MapKind kind) {
    surveyor_->leavesOut();
    auto index = std::size_t(kind);
    for (std::size_t i = 0; i < metricCatalog().size(); index -= metricCatalog()[i++].maps.size())
        if (index < metricCatalog()[i].maps.size())
            return Access::surface(surveyor_->engine(), metricDefinitions()[i]->map(*surveyor_, int(index)),
                                   mapFormat);
    throw Error("there is no kind of map " + std::to_string(int(kind)));
}

} // namespace texel
