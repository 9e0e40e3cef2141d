#pragma once

#include "model/batch/batch.h"
#include "model/compare/matching.h"
#include "model/rank/pair_reader.h"
#include "model/view/display_range.h"

#include <QString>

namespace texelview {

/// What is the same for all pairs of a run.
struct MeasureSettings {
    /// How files are read, and maps written.
    ProcessSettings files;
    MetricList metrics = withStandardMetrics();
    std::vector<Threshold> thresholds;
    double pixelsPerDegree = 67;
    texel::MapKind mapKind = texel::MapKind::Absolute;
    double mapGain = 1;
    std::optional<texel::Rect> region;
    Matching matching;
};

/// Reads pairs, and measures them or lends their pixels. For one thread at a time.
class PairMeasurer {
public:
    PairMeasurer(const MeasureSettings& settings, const CommandEngine& engine)
        : settings_(settings), reader_(settings.files.read), engine_(engine) {}

    PairReader& reader() { return reader_; }
    /// Also writes the map, unless its path is empty. Different sizes are noted in the pair before they are
    /// thrown.
    void measure(PairResult& pair, const Path& mapPath = {});

    /// A pair as it was measured, ready to be drawn.
    struct Shown {
        texel::Engine engine;
        /// A, B and their map, all of one size.
        std::array<texel::Surface, 3> images;
        std::array<texel::ValueLook, 3> looks;
    };
    void show(const PairResult& pair, const std::function<void(const Shown&)>& draw);

private:
    using Requests = PairReader::Requests;
    using Work = std::function<void(const texel::Engine&, const Matched&)>;
    struct Reading;

    /// Gives a note if the work took a slower way.
    QString withSurfaces(const Requests& requests, const PairReader::Files& files,
                         std::optional<texel::Point> knownShift, const Work& work) const;
    Reading measureOnce(const Requests& requests, const PairReader::Files& files, bool wantsMap,
                        std::optional<texel::Point> knownShift = {}) const;
    void addStoredValues(Reading& reading, Requests requests, bool wantsMap);
    void addOtherBands(Reading& reading, Requests requests, const PairReader::Infos& infos, bool wantsMap);
    texel::Surface mapOf(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b) const;

    const MeasureSettings& settings_;
    PairReader reader_;
    const CommandEngine& engine_;
};

/// For a command, which judges all the pairs by the first.
CommandEngine engineToMeasure(const MeasureSettings& settings, const Path& first, std::size_t pairs);

/// Measures pairs that share their reference, and notes each failure in its pair. Only Cancelled is thrown.
/// `mapOf` gives the path for a pair's map.
void measureRow(PairMeasurer& measurer, const std::vector<PairResult*>& row, const std::stop_token& stop,
                const std::function<Path(const PairResult&)>& mapOf = {});

} // namespace texelview
