#pragma once

#include "base/job_queue.h"
#include "model/compare/measures.h"
#include "model/document/display_image.h"

namespace texelview {

/// Keeps the measures and the error map of A against B up to date in the background.
class Comparer : public QObject {
    Q_OBJECT

public:
    struct Pair {
        std::optional<texel::Engine> engine;
        /// Empty while either is being computed.
        texel::Surface a;
        texel::Surface b;
        /// As in Matched.
        std::array<texel::Surface, 2> asStored;

        bool isComparable() const {
            return a && b && a.size() == b.size() && haveLikeChannels(a.format(), b.format());
        }
        bool operator==(const Pair&) const = default;
    };
    struct MapRequest {
        texel::MapKind kind;
        double gain;
        bool operator==(const MapRequest&) const = default;
    };

    Comparer();

    /// Work is only done for what is wanted.
    void update(const Pair& pair, std::optional<texel::Rect> region, const MetricList& metrics,
                bool wantsMeasures, std::optional<MapRequest> map);

    const MetricList& metrics() const { return metrics_; }

    const Pair& pair() const { return pair_; }
    /// Empty unless they belong to the pair and the region as they are now.
    const std::optional<Measures>& measures() const { return measures_; }
    /// The same for the largest difference in A's own numbers, which is what the readout shows.
    const std::optional<double>& largestDifference() const { return largestDifference_; }
    /// The latest, which is kept while the next is made.
    const DisplayImage& map() const { return map_; }
    bool mapIsCurrent() const { return mapIsCurrent_; }
    bool isBusy() const { return measuring_.isBusy() || mapping_.isBusy() || finding_.isBusy(); }

    /// Answers with found(). `step` moves along the differences, worst first; 0 goes to the worst.
    void findDifference(int step);

signals:

    void measuresChanged();
    void mapChanged();
    /// One of its jobs has nothing left to do.
    void becameIdle();
    /// `rank` counts from 1. Both it and `count` are 0 when nothing differs.
    void found(texel::Difference difference, int rank, int count);
    void failed(const std::exception_ptr& failure);

private:
    void measure();
    void makeMap();
    void announceDifference(int step);

    Pair pair_;
    std::optional<texel::Rect> region_;
    bool wantsMeasures_ = false;
    std::optional<MapRequest> mapRequest_;

    MetricList metrics_ = withStandardMetrics();
    std::optional<Measures> measures_;
    std::optional<double> largestDifference_;
    /// Kept, so that another gain only colours them again.
    texel::Surface mapValues_;
    DisplayImage map_;
    bool mapIsCurrent_ = false;
    std::optional<std::vector<texel::Difference>> differences_;
    int rank_ = -1;
    LatestJob measuring_;
    LatestJob mapping_;
    LatestJob finding_;
};

} // namespace texelview
