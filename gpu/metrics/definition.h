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

} // namespace texel::detail
