#pragma once

#include "cli/arguments.h"
#include "model/compare/measures.h"

#include <QJsonObject>

namespace texelview::cli {

/// What `compare` found for one pair of files.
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

QJsonObject toJson(const PairResult& result);
QByteArray toCsv(const std::vector<PairResult>& results, const MetricList& metrics);

void printPair(const PairResult& pair, bool json);
void printFolders(const std::vector<PairResult>& pairs, const MetricList& metrics, const QStringList& remarks,
                  bool json);

} // namespace texelview::cli
