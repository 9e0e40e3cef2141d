#pragma once

#include <texel/metrics.h>

#include <cstdint>
#include <optional>
#include <vector>

// What one image holds, in its own channels and its file's own numbers. Only finite values that are not the
// image's no-data value count, unless they are what is asked for.
namespace texel {

struct ChannelStatistics {
    /// In the format.
    int channel = 0;
    /// Where this is 0, so are the next four.
    std::int64_t count = 0;
    double least = 0;
    double most = 0;
    double mean = 0;
    /// Of the population.
    double deviation = 0;
    std::int64_t nans = 0;
    std::int64_t infinities = 0;
    std::int64_t negatives = 0;
    std::int64_t missing = 0;
};

/// One for each of Format::ownChannels().
using Statistics = std::vector<ChannelStatistics>;

/// Those of a whole image stay with its surface.
Statistics statistics(const Engine& engine, const Surface& image, const MeasureOptions& options = {});

/// For each own channel, the value below which each of these shares of its values lie, between two as NumPy
/// takes it. They are exact, and NaN where nothing counts. The image visits the host a band at a time.
std::vector<std::vector<double>> quantiles(const Engine& engine, const Surface& image,
                                           std::span<const double> shares,
                                           const MeasureOptions& options = {});

/// The values of one channel, rising. Empty if any is a fraction, or there are more than so many.
std::vector<std::int64_t> labelsIn(const Engine& engine, const Surface& image, std::size_t most);

/// Where values lie along an axis that runs from 0 at `range.low` to 1 at `range.high`.
struct ValueAxis {
    Interval range{0, 1};
    /// Above 0, the axis is logarithmic for values of either sign that are much larger than this.
    double knee = 0;

    double placeOf(double value) const;
    double valueAt(double place) const;
    bool operator==(const ValueAxis&) const = default;
};

constexpr int mostBins = 256;

/// For each own channel, the counts in even parts of the axis. Values beyond its ends go to the end bins.
std::vector<std::vector<double>> valueHistogram(const Engine& engine, const Surface& image,
                                                const ValueAxis& axis, int bins,
                                                const MeasureOptions& options = {});

/// Brightest goes by luminance for colour, and by the sum of the channels for data.
enum class Sought { Least, Most, Brightest, NotANumber, Infinite, Negative };

/// The first such pixel in reading order; for the last three kinds, the next one past `after`, going round.
/// Without `channel`, any own channel will do, but for alpha's extremes.
std::optional<Point> findPixel(const Engine& engine, const Surface& image, Sought sought,
                               std::optional<int> channel = {}, std::optional<Point> after = {},
                               const MeasureOptions& options = {});

} // namespace texel
