#pragma once

#include "plan/lane_filter.h"
#include "runtime/host/codec.h"
#include "runtime/host/host_plane.h"
#include "runtime/host/metric_kernels.h"
#include "runtime/host/tiles.h"

// What a metric has to work with on the CPU.
namespace texel::host {

struct SurveyJob {
    const detail::Comparison& comparison;
    /// Null when no map is wanted.
    HostPlane* map;
    std::stop_token stop;

    /// A bit for each lane that counts, at a place in the images.
    unsigned countedLanes(int x, int y) const {
        return comparison.counted ? unsigned(*hostPlane(*comparison.counted).at(x, y)) & 15 : 15;
    }

    /// The map from a place in the images on, or null.
    float* mapAt(int x, int y) const {
        const Rect region = comparison.region;
        return map ? reinterpret_cast<float*>(map->at(x - region.x, y - region.y)) : nullptr;
    }
};

/// Reads an image as the metrics see it, a run at a time, so that no converted copy is ever whole.
class MetricRows {
public:
    MetricRows(const detail::MeasuredImage& image, bool multiplyByAlpha);

    /// `out` must have room for one pixel more.
    void read(int x, int y, int count, Rgba* out) const;
    /// The stored numbers with their NaNs and infinities, in `spare`; null for integers.
    const Rgba* floats(int x, int y, int count, Rgba* spare) const;

private:
    const detail::MeasuredImage& image_;
    const HostPlane& plane_;
    bool multiply_;
    RowDecoder decode_;
};

/// Two images as runs of pixels, counted from their corner.
struct RowPair {
    Size size;
    /// Side 0 is A. `out` must have room for one pixel more.
    std::function<void(int side, int x, int y, int count, Rgba* out)> read;

    /// The same after `change` has had each run, which it may round up to an even length.
    RowPair then(const std::function<void(Rgba* pixels, int count)>& change) const;
};

/// The job's region.
RowPair rowsOf(const SurveyJob& job, bool multiplyByAlpha = true);
/// The means of 2 x 2 pixels, held in memory. Where `half` is rounded up, the last row and column repeat.
RowPair halved(const RowPair& images, Size half, const std::stop_token& stop);

/// Makes up to four planes from two images, filters each, and turns those into errors. Of several versions of
/// the images, each pixel takes its largest error, or 0 if it does not count. Gives the sums of the errors
/// that are `border` or more from the edge, and maps the first.
std::array<double, 4> sumOverWindows(const SurveyJob& job, const std::vector<RowPair>& versions,
                                     const WindowKernels& kernels,
                                     const std::vector<const detail::LaneFilter*>& filters, int border);

/// The sum of an error that each pixel has by itself, which it also maps.
double sumOverPixels(const SurveyJob& job, PixelKernel errors);

inline math::Samples samplesAt(const detail::MeasuredImage& image, int x, int y) {
    const HostPlane& plane = hostPlane(*image.plane);
    return math::loadSamples(plane.at(x, y), traitsOf(plane.depth).bytes, plane.channels);
}

/// The sum and the largest of `error(a, b - a)`, over the lanes that have a bit in `lanes`.
template <typename ErrorOf>
detail::Totals sumOverSamples(const SurveyJob& job, ErrorOf error, unsigned lanes) {
    const detail::MeasuredImage& a = job.comparison.a;
    const detail::MeasuredImage& b = job.comparison.b;
    detail::Totals totals{{0}};
    std::mutex mutex;
    forEachTile(job.comparison.region, stripFor(job.comparison.region), job.stop, [&](Rect part) {
        double sum = 0;
        double largest = 0;
        for (int y = part.y; y < part.bottom(); ++y) {
            for (int x = part.x; x < part.right(); ++x) {
                const math::Samples first = samplesAt(a, x, y);
                const math::Samples second = samplesAt(b, x, y);
                const unsigned counted = lanes & job.countedLanes(x, y);
                for (int lane = 0; lane < 4; ++lane) {
                    if ((counted >> lane & 1) == 0)
                        continue;
                    const double value =
                        error(a.numbers.lane(first, lane),
                              math::laneDifference(a.numbers, first, b.numbers, second, lane));
                    sum += value;
                    largest = std::max(largest, value);
                }
            }
        }
        const std::scoped_lock lock(mutex);
        totals.sums[0] += sum;
        totals.largest = std::max(totals.largest, largest);
    });
    return totals;
}

} // namespace texel::host
