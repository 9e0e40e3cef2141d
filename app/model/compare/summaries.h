#pragma once

#include "model/compare/comparer.h"

#include <texel/statistics.h>

namespace texelview {

/// Keeps the statistics and the histograms of A and of B up to date in the background, and finds pixels in
/// them.
class Summaries : public Activity {
    Q_OBJECT

public:
    struct Side {
        texel::Format format;
        texel::Statistics statistics;
        /// For each of its statistics.
        std::vector<std::vector<double>> counts;
        /// Its numbers for each of A's.
        double unit = 1;
    };

    struct Summary {
        /// In A's numbers.
        texel::ValueAxis axis;
        std::array<Side, 2> sides;
        bool isLogarithmic = false;
    };

    Summaries();

    /// The region holds for B only if that is of A's size.
    void update(const Sides& pair, std::optional<texel::Rect> region, bool isWanted);
    void setLogarithmic(bool isLogarithmic);
    /// Empty unless it belongs to the pair and the region as they are now.
    const std::optional<Summary>& summary() const { return summary_; }

    /// The one whose statistics are looked at.
    int side() const { return side_; }
    void setSide(int side);
    const Sides& pair() const { return pair_; }
    const std::optional<texel::Rect>& region() const { return region_; }
    /// In that side, or if it has none and `triesBothSides`, in the other. Answers with found(); asked again,
    /// it goes on to the next.
    void find(texel::Sought sought, std::optional<int> channel = {}, bool triesBothSides = false);

signals:
    void changed();
    void found(std::optional<texel::Point> position, texel::Size size);
    void failed(const std::exception_ptr& failure);

private:
    void sum();

    Sides pair_;
    std::optional<texel::Rect> region_;
    bool isWanted_ = false;
    /// Until it is chosen, the values decide.
    std::optional<bool> isLogarithmic_;
    int side_ = 0;
    std::optional<Summary> summary_;
    std::optional<std::pair<texel::Sought, texel::Point>> lastFound_;
    LatestJob summing_;
    LatestJob finding_;
};

} // namespace texelview
