// What `compare --json` prints, and Python's measure() gives.
#pragma once

#include "core/ranking/candidates.h"

#include <QJsonObject>

namespace texelview {

QJsonObject jsonOf(const PairResult& pair);
/// Its pairs, and their means.
QJsonObject jsonOf(const Candidate& candidate, const Standing& standing);
/// For the parts of two files: the same, with the keys of the first part and a status that covers all.
QJsonObject jsonOfParts(const Candidate& parts, const MetricList& metrics);

} // namespace texelview
