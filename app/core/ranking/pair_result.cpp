#include "core/ranking/pair_result.h"

#include "core/pairs/scores.h"
#include "io/recipes/step_text.h"

#include <cmath>

namespace texelview {

QString PairResult::status() const {
    if (!measures)
        return sides[0].isMissing() || sides[1].isMissing() ? "missing" : "error";
    return !brokenThresholds.isEmpty()             ? "fail"
           : measures->errors.differingPixels == 0 ? "identical"
           : isJudged                              ? "pass"
                                                   : "differs";
}

QString PairResult::verdict() const {
    return measures && status() == "identical" ? identicalText(*measures) : status();
}

QStringList PairResult::remarks(bool withRange) const {
    QStringList all = measures ? brokenThresholds + caveatsOf(*measures) + measures->notes +
                                     (withRange ? rangeNote(*measures) : QStringList())
                               : QStringList{error};
    all.removeAll(QString());
    all.removeDuplicates();
    return all;
}

QStringList brokenThresholds(const PairMeasures& measures, const std::vector<texel::Threshold>& thresholds) {
    using enum texel::Threshold::Verdict;
    const QString cause = QString(", because of the %1 at %2, %3")
                              .arg(measures.areData ? "missing value" : "NaN or infinity")
                              .arg(measures.nonFiniteAt.x)
                              .arg(measures.nonFiniteAt.y);
    QStringList broken;
    for (const auto& [metric, value] : measures.values)
        for (const texel::Threshold& each : thresholds)
            if (const auto verdict = each.verdictOn(measures); each.metric == metric && verdict != Holds)
                broken << QString("Breaks %1%2%3.")
                              .arg(io::text(each.name), io::numberText(each.limit),
                                   verdict == Broken ? "" : cause);
    return broken;
}

void sortWorstFirst(std::vector<PairResult>& results, const texel::MetricInfo& metric) {
    const auto badnessOf = [&](const PairResult& result) {
        const std::int64_t differing = result.measures ? result.measures->errors.differingPixels : 0;
        const Score score = scoresOf(result.measures, {&metric})[0];
        return std::tuple(!result.measures, !result.brokenThresholds.isEmpty(), differing > 0,
                          score.value ? score.badness() : 0, differing, -result.place);
    };
    // A stable sort would need room for all of a long film's results once more.
    for (int place = 0; PairResult & result : results)
        result.place = place++;
    std::ranges::sort(results, std::greater{}, badnessOf);
}

QString summaryOf(const std::vector<PairResult>& results) {
    QStringList counts;
    for (const char* status : statusNames)
        if (const auto count = std::ranges::count(results, status, &PairResult::status); count > 0)
            counts << QString("%1 %2").arg(count).arg(status);
    return QString("%1 %2: %3")
        .arg(results.size())
        .arg(results.size() == 1 ? "pair" : "pairs", counts.join(", "));
}

} // namespace texelview
