#pragma once

#include "core/pairs/scores.h"
#include "core/ranking/pair_result.h"

namespace texelview {

/// One of the methods that are set against a reference.
struct Candidate {
    QString name;
    std::vector<PairResult> pairs;
    /// Sentences on all its pairs together.
    QStringList notes;

    /// The pairs that it should have, which for one film are A's frames.
    int expectedPairs() const;
};

/// How a candidate does over all its pairs.
struct Standing {
    /// Among the candidates.
    int index = 0;
    /// Over the pairs that have a finite value; infinite if that is all there is.
    Scores means;
    int measured = 0;
    /// It has every pair that any rival has. Only then can it be the best.
    bool isComplete = true;
    /// What the means leave out.
    QStringList caveats;
};

/// In the candidates' order.
std::vector<Standing> standingsOf(const std::vector<Candidate>& candidates, const MetricList& metrics);

/// The one that ranks and plots go by: the first that the user named, if it is among them, or else the
/// nearest to what people see. Null without metrics.
const texel::MetricInfo* leadingMetric(const MetricList& metrics, const texel::MetricInfo* named);
/// The best first by that metric, and the incomplete last.
std::vector<Standing> ranked(std::vector<Standing> standings, const texel::MetricInfo& metric);

} // namespace texelview
