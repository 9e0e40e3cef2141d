#pragma once

#include "cli/report.h"
#include "model/session/saved_comparison.h"

namespace texelview::cli {

/// Reads the pairs of one `compare`, and measures them or draws their pictures.
class PairMeasurer {
public:
    /// A saved comparison, if there is one, gives the one pair's steps and region.
    PairMeasurer(const Arguments& arguments, const std::vector<PairResult>& pairs,
                 std::optional<SavedComparison> saved);

    void requireBackend() const { engine_.require(); }
    /// Also writes the map, unless its path is empty.
    void measure(PairResult& pair, const Path& mapPath);
    ReportPictures picturesOf(const PairResult& pair);

    texel::MapKind mapKind() const { return arguments_.mapKind.value_or(texel::MapKind::Absolute); }
    double mapGain() const { return arguments_.mapGain.value_or(1); }

private:
    using Work = std::function<void(const texel::Engine&, const texel::Surface& a, const texel::Surface& b)>;

    /// Gives the notes on what was read, and how.
    QStringList withSurfaces(const PairResult& pair, const Work& work);
    texel::Surface mapOf(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b) const;

    const Arguments& arguments_;
    std::optional<SavedComparison> saved_;
    CommandEngine engine_;
};

} // namespace texelview::cli
