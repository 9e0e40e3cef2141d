#pragma once

#include "core/pairs/measures.h"
#include "core/sources/reading.h"

namespace texelview {

/// What was found for one pair of files.
struct PairResult {
    Path name;
    /// A path is empty for a file or a part that one side lacks.
    std::array<ImageRequest, 2> sides;
    /// Either the measures or why there are none.
    std::optional<PairMeasures> measures;
    QString error;
    QStringList brokenThresholds;
    /// Under --all, what tells it from the files' other parts.
    std::optional<QString> partName;
    /// Its layer under --all.
    QString layer;
    /// See io::FileInfo.
    int framesPerRun = 1;
    /// The error is only that, so there are pictures to show.
    bool sizesDiffer = false;

    bool isPending() const { return !measures && error.isEmpty(); }
    QString title() const {
        return partName.value_or("").isEmpty() ? name.shown() : name.shown() + " · " + *partName;
    }
    /// The status for people, in which "identical" says where.
    QString verdict() const;

    /// "identical", "pass", "fail", "missing" or "error".
    QString status() const;
    /// The error, the broken thresholds and the caveats.
    QStringList remarks() const;
};

QStringList brokenThresholds(const PairMeasures& measures, const std::vector<texel::Threshold>& thresholds);

/// Errors first, then broken thresholds, then by falling FLIP.
void sortWorstFirst(std::vector<PairResult>& results);

/// "12 pairs: 9 identical, 2 pass, 1 fail"
QString summaryOf(const std::vector<PairResult>& results);

} // namespace texelview
