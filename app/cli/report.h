#pragma once

#include "model/rank/candidates.h"
#include "model/rank/pair_measurer.h"

#include <QByteArray>
#include <QStringList>

namespace texelview::cli {

struct Report {
    Path reference;
    /// Each with its worst pairs first.
    const std::vector<Candidate>& candidates;
    const MeasureSettings& settings;
    QStringList remarks;
    /// Asked to show the pairs that differ, or a lone one, worst first, until the page is large enough.
    PairMeasurer& measurer;
};

/// One page that needs no other file.
QByteArray toHtml(const Report& report);

} // namespace texelview::cli
