#pragma once

#include "cli/pair_reader.h"
#include "cli/report.h"
#include "model/session/saved_comparison.h"

namespace texelview::cli {

/// Reads the pairs of one `compare`, and measures them or draws their pictures.
class PairMeasurer {
public:
    /// A saved comparison, if there is one, gives the one pair's steps and region.
    PairMeasurer(const Arguments& arguments, const std::vector<PairResult>& pairs,
                 const std::optional<SavedComparison>& saved);

    void requireBackend() const { engine_.require(); }
    /// Also writes the map, unless its path is empty. Different sizes are noted in the pair before they are
    /// thrown.
    void measure(PairResult& pair, const Path& mapPath);
    ReportPictures picturesOf(const PairResult& pair);

    texel::MapKind mapKind() const { return arguments_.mapKind.value_or(texel::MapKind::Absolute); }
    double mapGain() const { return arguments_.mapGain.value_or(1); }

private:
    using Requests = PairReader::Requests;
    using Work = std::function<void(const texel::Engine&, const texel::Surface& a, const texel::Surface& b)>;
    struct Reading;

    /// Gives a note if the work took a slower way.
    QString withSurfaces(const Requests& requests, const PairReader::Files& files, const Work& work) const;
    Reading measureOnce(const Requests& requests, const PairReader::Files& files, bool wantsMap) const;
    void addStoredValues(Reading& reading, Requests requests, bool wantsMap);
    void addOtherBands(Reading& reading, Requests requests, const PairReader::Infos& infos, bool wantsMap);
    texel::Surface mapOf(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b) const;

    const Arguments& arguments_;
    std::optional<texel::Rect> region_;
    bool resizesB_;
    PairReader reader_;
    CommandEngine engine_;
};

} // namespace texelview::cli
