#pragma once

#include "core/batch/batch.h"
#include "core/ranking/parts.h"
#include "core/view/display_range.h"

namespace texelview {

/// What is the same for all pairs of a run.
struct MeasureSettings {
    /// How files are read, and maps written.
    ProcessSettings files;
    MetricList metrics = withStandardMetrics();
    std::vector<texel::Threshold> thresholds;
    double pixelsPerDegree = 67;
    texel::MapKind mapKind = texel::MapKind::Absolute;
    double mapGain = 1;
    std::optional<texel::Rect> region;
    Matching matching;
    /// That of the region and the mask, if more images lie on it than are measured.
    std::optional<texel::Rect> canvas;
    /// See leadingMetric().
    const texel::MetricInfo* ranksBy = nullptr;
};

/// Reads pairs, and measures them or lends their pixels. For one thread at a time.
class PairMeasurer {
public:
    PairMeasurer(const MeasureSettings& settings, const CommandEngine& engine, OpenSources open = {})
        : settings_(settings), engine_(engine), open_(std::move(open)) {}

    /// Also writes the map, unless its path is empty. Different sizes are noted in the pair before they are
    /// thrown.
    void measure(PairResult& pair, const Path& mapPath = {});
    /// Measures those that are pending of pairs that share their reference, and notes each failure in its
    /// pair. Files that turn out to have several parts are left pending. Only Cancelled is thrown. `mapOf`
    /// gives the path for a pair's map.
    void measureRow(const std::vector<PairResult*>& row,
                    const std::function<Path(const PairResult&)>& mapOf = {},
                    const std::function<void()>& didOne = {});

    /// If the part that was measured is identical, the first other that is not takes its place.
    void lookPastIdenticalPart(PairResult& pair, const PartChoices& choices);

    /// A pair as it was measured, ready to be drawn.
    struct Shown {
        texel::Engine engine;
        /// A, B and their map, all of one size.
        std::array<texel::Surface, 3> images;
        std::array<texel::ValueLook, 3> looks;
        /// Worst first, in the coordinates of the whole, of which the images show this region.
        std::vector<texel::Difference> differences;
        texel::Rect region;
    };
    void show(const PairResult& pair, const std::function<void(const Shown&)>& draw);

private:
    Frame read(Source& source, const ImageRequest& side, bool walksLayers) const;
    Subjects read(const PairResult& pair);
    /// Empty unless the stored luma differs, and is all that the metrics need.
    std::optional<PairMeasures> measureLuma(PairResult& pair, Subjects subjects, QString& detour) const;
    std::size_t bytesToMeasure(const PairResult& pair);
    void takePrints(PairResult& pair, const Subjects& subjects);
    /// Gives a note if the work took a slower way.
    QString withPair(const Subjects& subjects, const std::function<void(const FramePair&)>& work) const;
    FramePair worstPartOf(const FramePair& pair, const std::optional<PairMeasures>& measures) const;
    texel::MeasureOptions options() const;
    texel::Surface colored(const texel::Engine& engine, const texel::Surface& map) const;
    texel::Surface mapOf(const FramePair& pair) const;

    const MeasureSettings& settings_;
    const CommandEngine& engine_;
    OpenSources open_;
    std::optional<texel::Rect> canvas_ = settings_.canvas;
    /// A is read only once for all that are set against it.
    std::optional<Frame> reference_;
    std::optional<texel::Fingerprint> referencePrint_;
    QStringList lastNotes_;
};

/// For a command, which judges all the pairs by the first.
CommandEngine engineToMeasure(const MeasureSettings& settings, const PairResult& first, std::size_t pairs);

} // namespace texelview
