#pragma once

#include "texel/metrics.h"

// The rules by which two images are set against each other. Whatever shows a number asks these.
namespace texel {

/// Of an Image or a Surface.
Rect placeOf(const auto& image) {
    return {image.origin().x, image.origin().y, image.size().width, image.size().height};
}

/// An OpenEXR file holds only a part of its picture, and is compared where its coordinates put it.
struct Windows {
    std::optional<Rect> display;
    Rect data;

    bool sharesDisplayWith(const Windows& other) const { return display && display == other.display; }
    bool operator==(const Windows&) const = default;
};

/// The box around the data windows that lie in the first one's display window; empty unless they differ.
std::optional<Rect> sharedCanvas(std::span<const Windows> all);

/// The image at its origin within the canvas. The rest is 0, but opaque if the image has no alpha.
Surface placedOn(const Engine& engine, const Surface& image, Rect canvas);

/// The same, if there is a canvas and no step has taken the image from its data window.
Surface placedOn(const Engine& engine, const Surface& image, Rect data, std::optional<Rect> canvas);

/// The whole pixels, up to a quarter of a side, by which B's content lies right of and below A's. It is where
/// the two correlate best, so another exposure does not mislead it; of equally good shifts, the shortest.
/// Different sizes are an Error.
Point findShift(const Image& a, const Image& b, const std::stop_token& stop = {});

struct PairSide {
    Surface image;
    Windows windows;
    /// Of a video's frame; see VideoFrame. It may also be given as the image, which spares the picture.
    Surface luma;
};

/// How B is brought to A.
struct PairOptions {
    bool resizesB = false;
    /// Finds B's shift, unless it is known.
    bool aligns = false;
    std::optional<Point> knownShift;
    /// Pixels to leave out on each side.
    int border = 0;
    /// What counts as black and white in data; see MeasureOptions.
    std::optional<Interval> range;
    /// Pixels are left out where this is not black. It has the size of the canvas, or of the two images.
    Image mask;
    std::string maskName;
    /// Where more images than these two lie on one, and share its coordinates.
    std::optional<Rect> canvas;
    std::stop_token stop;
    /// A mask of one channel and the images' size, which need not leave the engine. Not with the other, nor
    /// with aligning.
    Surface maskOnEngine;
};

/// These, once each and in the order of knownMetrics().
MetricList inCatalogOrder(const MetricList& metrics);
/// The same with the standard ones.
MetricList withStandardMetrics(const MetricList& more = {});

/// Every figure for a pair of images.
struct Measures {
    PixelErrors errors;
    /// A value is empty where the images are too small for it, or nothing counts.
    std::vector<std::pair<const MetricInfo*, std::optional<double>>> values;
    /// Those that are not masked.
    std::int64_t pixels = 0;
    /// One of the pixels that PixelErrors::nonFinitePixels counts.
    Point nonFiniteAt;
    /// Pixels of data that are missing on either side, and so not in the means.
    std::int64_t missingPixels = 0;
    /// See Measurer.
    std::optional<Interval> range;
    bool isClipped = false;
    /// Why a metric that Python computes has no value.
    std::map<std::string_view, std::string> failures;

    std::optional<double> operator[](std::string_view key) const;
};

/// Encoded floats as RGBA in linear light, which no step makes of them; any other image as it is.
Surface withLinearFloats(const Engine& engine, const Surface& image);

/// The measures of several sets of channels of one picture as one; each comes with its count of channels.
Measures pooled(const std::vector<std::pair<Measures, int>>& parts, std::int64_t differingPixels);

struct Threshold {
    const MetricInfo* metric;
    bool isLeast;
    double limit;
    /// What the caller calls it.
    std::string name;

    /// A NaN or an infinity that only one image has breaks even a threshold that the number meets.
    enum class Verdict { Holds, Broken, BrokenByNonFinite };
    Verdict verdictOn(const Measures& measures) const;
};

enum class Mismatch { None, Sizes, Channels };

/// Two images lined up, in A's coordinates or their canvas's. Data that meets a picture becomes one. It
/// never changes, and any thread may use it.
class Pair {
public:
    /// Throws for a mask or a border that does not fit or leaves nothing, and for data that is plainly not
    /// the picture that it meets.
    Pair(Engine engine, const PairSide& a, const PairSide& b, const PairOptions& options = {});

    const Engine& engine() const { return engine_; }
    const Surface& a() const { return images_[0]; }
    /// Where a picture is masked, or does not overlap, it has A's pixels.
    const Surface& b() const { return images_[1]; }
    /// The metrics that can read stored luma do.
    bool hasLuma() const { return luma_ || a().format().lumaRange; }
    /// Why it cannot be measured.
    Mismatch mismatch() const;
    /// The part that counts; empty if all does.
    std::optional<Rect> region() const { return region_; }
    /// By which B's content lay right of and below A's, if it was aligned.
    std::optional<Point> shift() const { return shift_; }
    /// B's own size, if it was resized.
    std::optional<Size> resizedFrom() const { return resizedFrom_; }

    /// Only what lies in the options' region counts, and it is an Error if nothing does. The frames around A
    /// are given as luma if the pair has that.
    Measures measure(const MetricList& metrics = withStandardMetrics(), MeasureOptions options = {}) const;
    /// Of all of it, or of the options' region.
    Surface map(MapKind kind, const MeasureOptions& options = {}) const;
    std::vector<Difference> differences(const MeasureOptions& options = {}) const;
    /// The options with the region that counts.
    MeasureOptions narrowed(MeasureOptions options) const;

private:
    void layOver(Rect overlap, const Image& counted);
    void leaveOut(const Surface& mask, const std::stop_token& stop);
    MeasureOptions withRules(MeasureOptions options) const;
    std::int64_t unmaskedPixels(Rect region) const;

    Engine engine_;
    std::array<Surface, 2> images_;
    /// Where those had to take another type: the two in their own, for the metrics that read stored numbers.
    std::array<Surface, 2> asStored_;
    /// The stored luma of two videos, lined up in the same way.
    std::shared_ptr<const Pair> luma_;
    /// See MeasureOptions.
    Surface counted_;
    bool hasMask_ = false;
    bool aWasEncoded_ = false;
    std::optional<Interval> range_;
    /// What one of data's numbers came to in the picture that A became.
    double unitOfA_ = 1;
    std::optional<Rect> region_;
    std::optional<Point> shift_;
    std::optional<Size> resizedFrom_;
};

} // namespace texel
