#pragma once

#include "cli/pair_result.h"

namespace texelview::cli {

/// The image as the window would show it, no larger than a page is wide, as a data URL.
QByteArray reportPicture(const texel::Engine& engine, const texel::Surface& image);

/// One page that needs no other file.
QByteArray toHtml(const std::vector<PairResult>& results, const QString& nameA, const QString& nameB,
                  texel::MapKind map, double gain);

} // namespace texelview::cli
