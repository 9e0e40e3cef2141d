#pragma once

#include "model/compare/measures.h"
#include "model/session/saved_comparison.h"

namespace texelview {

struct Threshold {
    const texel::MetricInfo* metric;
    bool isLeast;
    double limit;
    /// The option, up to its number.
    QString asTyped;
};

/// What was found for one pair of files.
struct PairResult {
    Path name;
    /// Empty for a file that one folder lacks.
    Path pathA;
    Path pathB;
    /// Either the measures or why there are none.
    std::optional<Measures> measures;
    QString error;
    QStringList brokenThresholds;
    /// On what was measured, and how.
    QStringList notes;
    /// Each side's part and steps, where the options do not say all.
    std::optional<std::array<ImageRequest, 2>> given;
    std::optional<texel::Point> shift;

    /// What --all has chosen of the two files.
    struct Part {
        int frame = 1;
        std::array<QString, 2> layers;
        /// Tells it from the files' other parts.
        QString name;
    };
    std::optional<Part> part;
    /// Of files with several, those that were measured.
    QString layer;
    std::optional<int> frame;
    /// The bands that differ most, where that is not the first of their groups.
    QString worstBands;
    /// The error is only that, so there are pictures to show.
    bool sizesDiffer = false;

    bool isPending() const { return !measures && error.isEmpty(); }
    QString title() const {
        return part && !part->name.isEmpty() ? name.shown() + " · " + part->name : name.shown();
    }
    /// The status for people, in which "identical" says where.
    QString verdict() const;

    /// "identical", "pass", "fail", "missing" or "error".
    QString status() const;
    /// The error, the broken thresholds and the caveats.
    QStringList remarks() const;
};

QStringList brokenThresholds(const Measures& measures, const std::vector<Threshold>& thresholds);

/// Errors first, then broken thresholds, then by falling FLIP.
void sortWorstFirst(std::vector<PairResult>& results);

/// "12 pairs: 9 identical, 2 pass, 1 fail"
QString summaryOf(const std::vector<PairResult>& results);

} // namespace texelview
