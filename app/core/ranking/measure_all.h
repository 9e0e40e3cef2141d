#pragma once

#include "core/ranking/candidates.h"
#include "core/ranking/pair_measurer.h"

namespace texelview {

/// Measures the pairs that are pending, on all cores. `mapOf` is as in PairMeasurer::measureRow(), and
/// `progress` is called by one thread at a time.
void measureAll(std::vector<Candidate>& candidates, const MeasureSettings& settings,
                const CommandEngine& engine, const OpenSources& open,
                const std::function<Path(const PairResult&)>& mapOf,
                const std::function<void(const BatchProgress&)>& progress);

} // namespace texelview
