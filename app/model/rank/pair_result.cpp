#include "model/rank/pair_result.h"

#include "io/recipes/step_text.h"

#include <cmath>

namespace texelview {

QString PairResult::status() const {
    if (!measures)
        return pathA.isEmpty() || pathB.isEmpty() ? "missing" : "error";
    return !brokenThresholds.isEmpty()             ? "fail"
           : measures->errors.differingPixels == 0 ? "identical"
                                                   : "pass";
}

QString PairResult::verdict() const {
    return measures && status() == "identical" ? identicalText(*measures) : status();
}

QStringList PairResult::remarks() const {
    QStringList all = measures ? brokenThresholds + caveatsOf(*measures) + notes : QStringList{error} + notes;
    all.removeAll(QString());
    all.removeDuplicates();
    return all;
}

QStringList brokenThresholds(const Measures& measures, const std::vector<Threshold>& thresholds) {
    QStringList broken;
    for (const auto& [metric, value] : measures.values) {
        for (const auto& [limited, isLeast, limit, asTyped] : thresholds) {
            const double slack = limit == metric->whenIdentical ? 0 : metric->slack;
            // Too small for a metric, a pair can only vouch for itself by being identical.
            const bool holds = !value    ? measures.errors.differingPixels == 0
                               : isLeast ? *value + slack >= limit
                                         : *value - slack <= limit;
            if (limited == metric && (!holds || measures.errors.nonFinitePixels > 0))
                broken << QString("Breaks %1%2%3.")
                              .arg(asTyped, io::numberText(limit),
                                   holds ? QString(", because of the NaN or infinity at %1, %2")
                                               .arg(measures.nonFiniteAt.x)
                                               .arg(measures.nonFiniteAt.y)
                                         : "");
        }
    }
    return broken;
}

void sortWorstFirst(std::vector<PairResult>& results) {
    std::ranges::stable_sort(results, std::greater{}, [](const PairResult& result) {
        const Measures measures = result.measures.value_or(Measures{});
        return std::tuple(!result.measures, !result.brokenThresholds.isEmpty(), measures["flip"],
                          measures.errors.differingPixels);
    });
}

QString summaryOf(const std::vector<PairResult>& results) {
    QStringList counts;
    for (const char* status : {"identical", "pass", "fail", "missing", "error"})
        if (const auto count = std::ranges::count(results, status, &PairResult::status); count > 0)
            counts << QString("%1 %2").arg(count).arg(status);
    return QString("%1 %2: %3")
        .arg(results.size())
        .arg(results.size() == 1 ? "pair" : "pairs", counts.join(", "));
}

} // namespace texelview
