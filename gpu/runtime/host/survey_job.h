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

/// The sum and the largest of `error(a, b)`, which is given straight pixels.
template <typename ErrorOf>
detail::Totals sumOverPixels(const SurveyJob& job, ErrorOf error) {
    const MetricRows a(job.comparison.a, false);
    const MetricRows b(job.comparison.b, false);
    detail::Totals totals{{0}};
    std::mutex mutex;
    forEachTile(job.comparison.region, stripFor(job.comparison.region), job.stop, [&](Rect part) {
        const Scratch first(part.width + 1);
        const Scratch second(part.width + 1);
        double sum = 0;
        float largest = 0;
        for (int y = part.y; y < part.bottom(); ++y) {
            a.read(part.x, y, part.width, first.data());
            b.read(part.x, y, part.width, second.data());
            float* map = job.mapAt(part.x, y);
            for (int i = 0; i < part.width; ++i) {
                const float value = error(first.data()[i], second.data()[i]);
                sum += value;
                largest = std::max(largest, value);
                if (map)
                    map[i] = value;
            }
        }
        const std::scoped_lock lock(mutex);
        totals.sums[0] += sum;
        totals.largest = std::max<double>(totals.largest, largest);
    });
    return totals;
}

} // namespace texel::host
