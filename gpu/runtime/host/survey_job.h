#pragma once

#include "metrics/lane_filter.h"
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

/// Makes up to four planes from the two images, filters each, and turns those into an error. Gives the sum of
/// the errors that are `border` or more from the region's edge.
double sumOverWindows(const SurveyJob& job, const WindowKernels& kernels,
                      const std::vector<const detail::LaneFilter*>& filters, int border);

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
                for (int lane = 0; lane < 4; ++lane) {
                    if ((lanes >> lane & 1) == 0)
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
