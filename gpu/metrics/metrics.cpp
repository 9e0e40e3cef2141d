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

const MetricInfo& metricNamed(std::string_view key) {
    const auto found = std::ranges::find(metricCatalog(), key, &MetricInfo::key);
    if (found == metricCatalog().end())
        throw Error("there is no metric \"" + std::string(key) + '"');
    return *found;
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
    const auto data = std::size_t(a.isData() ? a.channels : b.channels);
    const std::vector<int> own = (a.isData() ? b : a).ownChannels();
    // A grey's alpha lies in the last lane, and data's second channel does not.
    return own.back() == int(own.size()) - 1 && !(a.isData() ? b : a).isAlpha(1) &&
           (own.size() == data || own.size() * data == 3);
}

Measurer::Measurer(const Engine& engine, const Surface& a, const Surface& b, const MeasureOptions& options)
    : surveyor_(std::make_shared<Surveyor>(engine, a, b, options)) {}

const PixelErrors& Measurer::errors() {
    return surveyor_->errors();
}

std::optional<double> Measurer::value(std::string_view key) {
    const MetricInfo& metric = metricNamed(key);
    if (!Size{metric.leastSide, metric.leastSide}.fitsIn(surveyor_->size()))
        return {};
    return metricDefinitions()[&metric - metricCatalog().data()]->measure(*surveyor_);
}

Surface Measurer::map(MapKind kind) {
    auto index = std::size_t(kind);
    for (std::size_t i = 0; i < metricCatalog().size(); index -= metricCatalog()[i++].maps.size())
        if (index < metricCatalog()[i].maps.size())
            return Access::surface(surveyor_->engine(), metricDefinitions()[i]->map(*surveyor_, int(index)),
                                   mapFormat);
    throw Error("there is no kind of map " + std::to_string(int(kind)));
}

} // namespace texel
