#pragma once

#include "cli/pair_result.h"

#include <texel/view.h>

namespace texelview::cli {

/// The image as the window would show it, no larger than a page is wide, as a data URL.
QByteArray reportPicture(const texel::Engine& engine, const texel::Surface& image,
                         const texel::ValueLook& values = {});

/// A, B and the map.
using ReportPictures = std::array<QByteArray, 3>;

struct Report {
    Path a;
    Path b;
    /// Worst first.
    const std::vector<PairResult>& results;
    MetricList metrics;
    QStringList remarks;
    texel::MapKind map;
    double gain;
    /// Asked for the pairs that differ, or a lone one, worst first, until the page is large enough.
    std::function<ReportPictures(const PairResult&)> picturesOf;
};

/// One page that needs no other file.
QByteArray toHtml(const Report& report);

} // namespace texelview::cli
