#pragma once

#include "texel/engine.h"

#include <vector>

namespace texel {

/// How the values of one image, or of several, are spread: enough to say what counts as black and white.
/// Missing values and alpha are passed over.
class ValueCensus {
public:
    ValueCensus() = default;
    /// It stays with the surface.
    ValueCensus(const Engine& engine, const Surface& image, const std::stop_token& stop = {});

    void add(const ValueCensus& other);

    /// The least and the largest value; empty if there is none.
    std::optional<Interval> extremes() const;
    /// The same without far outliers, such as a hot pixel or a background at 10^10.
    std::optional<Interval> span() const;
    /// For the screen, where less is at stake: also without one value that lies well behind all others, as
    /// the background of a depth map does.
    std::optional<Interval> spanToShow() const;
    bool isWhole() const;
    /// Of the values that it has not passed over.
    double count() const;
    /// The declared range, if there is one. Otherwise the span, rounded out to what such numbers usually
    /// have: a count of classes or of bits, 0 to 1, or -1 to 1.
    Interval range() const;

private:
    /// Values of one sign, within a factor of 1.5.
    struct Group {
        int key;
        double count;
        Interval values;
        bool isWhole;
    };

    static ValueCensus take(const Engine& engine, const Surface& image, const std::stop_token& stop);
    std::span<const Group> withoutOutliers() const;

    /// Rising, and none empty.
    std::vector<Group> groups_;
    std::optional<Interval> declared_;
};

} // namespace texel
