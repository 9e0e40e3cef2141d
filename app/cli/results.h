#pragma once

#include "core/ranking/candidates.h"

#include <QByteArray>

namespace texelview::cli {

// What `compare` prints, and saves for other programs.

void printPair(const PairResult& pair, bool json);
/// One candidate's pairs with their means, or several candidates by rank.
void printMany(const std::vector<Candidate>& candidates, const MetricList& metrics,
               const QStringList& remarks, bool json);

QByteArray toCsv(const std::vector<Candidate>& candidates, const MetricList& metrics);
/// A suite for each candidate, and a test case for each pair.
QByteArray toJunit(const std::vector<Candidate>& candidates);

} // namespace texelview::cli
