#pragma once

#include "core/pairs/measures.h"

namespace texelview {

/// One metric of one candidate, as it stands beside those of the others.
struct Score {
    const texel::MetricInfo* metric = nullptr;
    /// The PSNR of identical images is infinite.
    std::optional<double> value;
    bool isBest = false;
    /// As in PairMeasures. It then ranks last.
    bool hasGaps = false;

    /// "31.20 dB", "∞" or a dash.
    QString text() const;
    /// Sorts the better first, and those without a value last.
    double badness() const;

    bool operator==(const Score&) const = default;
};

using Scores = std::vector<Score>;

/// Without measures, they have no values.
Scores scoresOf(const std::optional<PairMeasures>& measures, const MetricList& metrics);
/// For each metric, marks the best of the rivals, unless it has nobody to beat.
void markBest(const std::vector<Scores*>& rivals);

} // namespace texelview
