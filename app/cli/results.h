#pragma once

#include "core/ranking/candidates.h"
#include "core/ranking/pair_measurer.h"

#include <QByteArray>

namespace texelview::cli {

// What `compare` prints, and saves for other programs.

void printPair(const PairResult& pair);
/// One candidate's pairs with their means, or several candidates by rank. `unmeasured` is as in
/// candidatesFor(), here and below. Of films it lists only the worst frames, unless it `listsAll`.
void printMany(const std::vector<Candidate>& candidates, const MeasureSettings& settings,
               const QStringList& unmeasured, bool listsAll);
/// Several candidates are listed, and with `listsOne` so is a lone one.
QJsonObject jsonOf(const std::vector<Candidate>& candidates, const MetricList& metrics,
                   const QStringList& unmeasured, bool listsOne);

QByteArray toCsv(const std::vector<Candidate>& candidates, const MetricList& metrics,
                 const QStringList& unmeasured);
/// A suite for each candidate, and a test case for each pair.
QByteArray toJunit(const std::vector<Candidate>& candidates, const QStringList& unmeasured);

} // namespace texelview::cli
