#pragma once

#include "core/ranking/candidates.h"
#include "core/ranking/pair_measurer.h"

#include <QByteArray>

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

/// A pair's wipe and map as HTML, with a ring around each of its worst places.
QString picturesOf(const PairMeasurer::Shown& pair, texel::MapKind map, double gain);

} // namespace texelview::cli
