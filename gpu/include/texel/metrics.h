#pragma once

#include "texel/engine.h"

#include <cstdint>

// How two images differ. Pictures are taken as encoded values, white being 1, with colour multiplied by
// alpha; light under an alpha of 0 counts in full. Two data images are taken by their numbers, A's range
// being 0 to 1. Data against a picture stands for that picture's values. Images of different sizes, and data
// with unlike channels, are an Error that names both.
namespace texel {

struct MeasureOptions {
    /// Measures this part as if it were the whole image.
    std::optional<Rect> region;
    /// The viewing distance that FLIP assumes.
    double pixelsPerDegree = 67;
    std::stop_token stop;
    /// What counts as black and white in data. By default, ValueCensus::range() of A.
    std::optional<Interval> range;
    /// One channel of 8-bit data, of the images' size: 0 where a pixel is left out, and otherwise 255. Two
    /// pictures must be equal wherever it is 0, which Pair sees to.
    Surface counted;
    /// A is linear floats only to be like B, and is still judged as a display's picture.
    bool aWasEncoded = false;
    /// For a metric that knows of motion: the frames around A in its video, where it has them.
    Surface before;
    Surface after;
};

constexpr Interval pixelsPerDegreeRange{5, 400};

/// A place in mapCatalog(). Absolute and Signed show the channel that differs most, as B - A. Ssim shows 1 -
/// SSIM.
enum class MapKind { Absolute, Signed, Ssim, Flip };
struct MapInfo {
    std::string_view name;
    std::string_view label;
    /// What its colours stand for.
    std::string_view legend;
    std::string_view shortcut;
    bool isSigned = false;
    /// The error at the end of its colours, at a gain of 1.
    double fullScale = 1;
};

enum class Better { Higher, Lower, NearerZero };
/// How the values of several sets of channels, such as a file's bands, make one.
enum class Pooling { Worst, Mean, MeanPower };

enum class Notation { Decimals, SignificantDigits, PixelCount };

/// Everything that the panel, the flags, the help and reports know about a metric.
struct MetricInfo {
    /// In JSON, CSV and thresholds.
    std::string_view key;
    std::string_view label;
    std::string_view help;
    std::string_view unit;
    Better better = Better::Lower;
    Notation notation = Notation::SignificantDigits;
    int digits = 4;
    double whenIdentical = 0;
    /// A smaller image has no value.
    int leastSide = 1;
    /// How far rounding may take a value past a threshold that it truly meets.
    double slack = 0;
    /// Measured without being asked for.
    bool isStandard = false;
    std::vector<MapInfo> maps;
    Pooling pooling = Pooling::Worst;
    /// It can find a difference where no pixel counts as differing, such as under an alpha of 0.
    bool readsStoredNumbers = false;
    /// 1 for one in the numbers that A stores, and 2 for one in their square.
    int powerOfUnit = 0;
    /// See python_metrics.h.
    bool isInPython = false;
    /// What stands in place of a value that the images do not have.
    std::string_view withoutValue = "too small";
    /// Between two videos it is of their stored luma.
    bool readsLuma = false;
    /// It looks at the frames around A, and what identical images get depends on them.
    bool readsMotion = false;
};

using MetricList = std::vector<const MetricInfo*>;

/// Those that the engine computes itself.
std::span<const MetricInfo> metricCatalog();
/// Those, and then the ones that Python computes.
MetricList knownMetrics();
/// Throws for a key that is no metric's. A MODULE:FUNCTION becomes known, but may not run yet.
const MetricInfo& metricNamed(std::string_view key);
/// The maps of all metrics.
std::span<const MapInfo> mapCatalog();

struct PixelErrors {
    /// Infinite for identical images.
    double psnr = 0;
    double maxError = 0;
    std::int64_t differingPixels = 0;
    /// In pictures, pixels with a NaN or an infinity that the other does not have too; the other figures
    /// count those as 0. In data, pixels that only B lacks, or lacks in another way.
    std::int64_t nonFinitePixels = 0;
    /// Some pixel is not opaque, which makes alpha a fourth channel.
    bool hasTransparency = false;
    /// Those that means are taken over: not masked, and in data not missing on either side.
    std::int64_t countedPixels = 0;
};

namespace detail {
class Surveyor;
}

/// Colour always has. Data needs as many channels as the other image has of its own, but for one against RGB.
bool haveLikeChannels(const Format& a, const Format& b);

/// Measures one pair, and does only once what several metrics share. For one thread at a time.
class Measurer {
public:
    Measurer(const Engine& engine, const Surface& a, const Surface& b, const MeasureOptions& options = {});

    const PixelErrors& errors();
    /// Empty below the metric's least side, and where nothing counts.
    std::optional<double> value(std::string_view key);
    /// Whether the metric saw some values cut off at black or white.
    bool clips(std::string_view key);
    /// The numbers of data that are taken as 0 and 1; empty for two pictures.
    std::optional<Interval> range();
    /// One channel of floats, to be shown through colored(). Infinite where only one image is finite.
    Surface map(MapKind kind);

private:
    std::shared_ptr<detail::Surveyor> surveyor_;
};

struct Difference {
    Point position;
    /// Infinite where only one image is finite.
    double error = 0;
};

/// The worst pixel of every 64 x 64 block that differs, worst first.
std::vector<Difference> findDifferences(const Engine& engine, const Surface& a, const Surface& b,
                                        const MeasureOptions& options = {});

/// Red, green, blue and alpha, from an error of 0 (for Signed, -1) to 1, in even steps of lightness.
using ColorScale = std::array<std::array<std::uint8_t, 4>, 256>;
const ColorScale& colorScale(MapKind kind);

/// An opaque 8-bit picture of a map's values times `gain`, in the colours of colorScale().
Surface colored(const Engine& engine, const Surface& map, MapKind kind, double gain = 1);

/// Of red, green and blue, clipped to 0 to 1 and not multiplied by alpha. Invisible pixels are left out.
using Histogram = std::array<std::array<std::uint32_t, 256>, 3>;
Histogram histogram(const Engine& engine, const Surface& image, const MeasureOptions& options = {});

} // namespace texel
