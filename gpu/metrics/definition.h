#pragma once

#include "metrics/surveyor.h"

namespace texel::detail {

/// All that makes a metric. Everything else asks this, and a part left out does not compile.
class MetricDefinition {
public:
    virtual ~MetricDefinition() = default;

    virtual MetricInfo describe() const = 0;
    /// NaN where nothing counts.
    virtual double measure(Surveyor& pair) const = 0;
    /// See Measurer::clips().
    virtual bool clips(Surveyor&) const { return false; }
    /// `index` counts the maps of its description.
    virtual PlanePtr map(Surveyor& pair, int index) const = 0;
};

class MetricWithoutMap : public MetricDefinition {
public:
    PlanePtr map(Surveyor&, int) const final { return nullptr; }
};

/// In the order of metricCatalog().
std::span<const MetricDefinition* const> metricDefinitions();

// The metrics that Python computes have no definitions; see the folder python.

/// The learned ones, and the functions that have been named so far.
MetricList pythonMetrics();
/// Null unless the key has the form MODULE:FUNCTION.
const MetricInfo* functionMetric(std::string_view key);
double measureInPython(const MetricInfo& metric, Surveyor& pair);

} // namespace texel::detail
