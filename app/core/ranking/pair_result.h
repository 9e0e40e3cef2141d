#pragma once

#include "core/pairs/frame_pair.h"
#include "core/sources/reading.h"

namespace texelview {

/// From the best to the worst. Only thresholds make a pass or a fail.
inline constexpr std::array statusNames{"identical", "differs", "pass", "fail", "missing", "error"};

/// What was found for one pair of files.
struct PairResult {
    Path name;
    /// A path is empty for a file or a part that one side lacks.
    std::array<ImageRequest, 2> sides;
    /// Either the measures or why there are none.
    std::optional<PairMeasures> measures;
    QString error;
    QStringList brokenThresholds;
    /// There were thresholds, which it met unless it broke any.
    bool isJudged = false;
    /// What tells it from the files' other parts, if they have any, and its place among them.
    std::optional<QString> partName;
    int partIndex = 0;
    QString layer;
    Coverage coverage;
    /// It stands for two whole files, and is only measured as it is if they have one part each.
    bool awaitsParts = false;
    /// See io::FileInfo.
    int framesPerRun = 1;
    /// The error is only that, so there are pictures to show.
    bool sizesDiffer = false;
    /// It is one frame of two films.
    bool isOfFilms = false;
    /// Of A, where it has been taken apart.
    int filmLength = 0;
    /// The error is only that the aligned B has no frame for A's.
    bool isLeftOut = false;
    /// Of all frames of both films, if they are wanted. Measuring fills in this pair's.
    std::shared_ptr<std::array<std::vector<texel::Fingerprint>, 2>> prints;
    /// Before it was sorted.
    int place = 0;

    bool isPending() const { return !measures && error.isEmpty(); }
    QString title() const {
        return partName.value_or("").isEmpty() ? name.shown() : name.shown() + " · " + *partName;
    }
    /// The status for people, in which "identical" says where.
    QString verdict() const;

    /// One of statusNames.
    QString status() const;
    /// The error, the broken thresholds and the caveats; for people, also the range.
    QStringList remarks(bool withRange = true) const;
};

QStringList brokenThresholds(const PairMeasures& measures, const std::vector<texel::Threshold>& thresholds);

/// Errors first, then broken thresholds, then by that metric.
void sortWorstFirst(std::vector<PairResult>& results, const texel::MetricInfo& metric);

/// "12 pairs: 9 identical, 2 pass, 1 fail"
QString summaryOf(const std::vector<PairResult>& results);

} // namespace texelview
