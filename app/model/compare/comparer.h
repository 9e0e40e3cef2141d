#pragma once

#include "base/job_queue.h"
#include "core/pairs/frame_pair.h"
#include "core/view/display_image.h"

namespace texelview {

/// A and B on an engine. Either is empty while it is being computed.
struct Sides {
    std::optional<texel::Engine> engine;
    texel::Surface a;
    texel::Surface b;

    bool operator==(const Sides&) const = default;
};

/// Keeps a FramePair, its measures and its error map up to date in the background.
class Comparer : public Activity {
    Q_OBJECT

public:
    struct MapRequest {
        texel::MapKind kind;
        double gain;

        bool operator==(const MapRequest&) const = default;
    };
    /// Work is only done for what is wanted.
    struct Wishes {
        Matching matching;
        std::optional<texel::Rect> canvas;
        std::optional<texel::Rect> region;
        MetricList metrics = withStandardMetrics();
        bool wantsMeasures = false;
        std::optional<MapRequest> map;
        /// Only the first of the metrics.
        bool isBrief = false;
    };

    Comparer();

    /// A subject has no result while that is on its way.
    void update(const std::optional<texel::Engine>& engine, const Subjects& subjects, const Wishes& wishes);
    const MetricList& metrics() const { return wishes_.metrics; }
    /// As they were given.
    const Sides& sides() const { return sides_; }
    /// Null while it is on its way, and if it cannot be lined up.
    const std::shared_ptr<const FramePair>& pair() const { return pair_; }
    /// Its two images; without it, only A.
    Sides linedUp() const;
    /// What is measured; empty for all.
    std::optional<texel::Rect> region() const;
    /// A sentence on why there is no map, or why there are no measures.
    const QString& whyNotComparable() const { return whyNotComparable_; }
    const QString& whyNotMeasured() const {
        return whyNotComparable_.isEmpty() ? whyNotMeasured_ : whyNotComparable_;
    }

    /// Empty unless they belong to the pair and the region as they are now.
    const std::optional<PairMeasures>& measures() const { return measures_; }

    /// The latest, which is kept while the next is made.
    const DisplayImage& map() const { return map_; }
    bool mapIsCurrent() const { return mapIsCurrent_; }

    /// Answers with found(). `step` moves along the differences, worst first; 0 goes to the worst.
    void findDifference(int step);

signals:
    /// Not for one that update() has made at once.
    void pairChanged();
    void measuresChanged();
    /// Some that Python computes are still to come.
    void firstMeasuresCame();
    void mapChanged();
    /// `rank` counts from 1. Both it and `count` are 0 when nothing differs.
    void found(texel::Difference difference, int rank, int count);
    void failed(const std::exception_ptr& failure);

private:
    void lineUp(const Subjects& subjects);
    void setPair(const std::shared_ptr<const FramePair>& pair);
    /// Only a failure of the GPU is passed on.
    void explain(QString& why, const std::exception_ptr& failure);
    bool isComparable() const { return pair_ && whyNotComparable_.isEmpty(); }
    void measure();
    void makeMap();
    void announceDifference(int step);

    Sides sides_;
    Wishes wishes_;
    std::shared_ptr<const FramePair> pair_;
    QString whyNotComparable_;
    QString whyNotMeasured_;
    std::optional<PairMeasures> measures_;

    /// Kept, so that another gain only colours them again.
    texel::Surface mapValues_;
    DisplayImage map_;
    bool mapIsCurrent_ = false;
    std::optional<std::vector<texel::Difference>> differences_;
    int rank_ = -1;
    DisposableJob liningUp_;
    DisposableJob measuring_;
    DisposableJob mapping_;
    DisposableJob finding_;
};

} // namespace texelview
