// SSIM and FLIP have one shape: make up to four planes from the two images, filter each, and turn the
// filtered planes into an error. Tiles keep only a ring of rows, so memory does not follow the image.
#include "runtime/host/metric_rows.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

#include <numeric>

namespace texel::host {
namespace {

using detail::Comparison;
using detail::LaneFilter;

struct WindowMetric {
    /// One for each plane.
    std::vector<const LaneFilter*> filters;
    decltype(MetricKernels::prepareSsim) prepare;
    decltype(MetricKernels::finishSsim) finish;
    /// Pixels this near the region's border are left out of the sum.
    int border;
};

/// A run of a row, with the region's edge pixels repeated past its ends.
void readClamped(const MetricRows& rows, Rect region, int x, int y, int count, Rgba* out) {
    const int before = std::max(region.x - x, 0);
    const int inside = std::min(x + count, region.right()) - (x + before);
    rows.read(x + before, std::clamp(y, region.y, region.bottom() - 1), inside, out + before);
    std::fill_n(out, before, out[before]);
    std::fill(out + before + inside, out + count, out[before + inside - 1]);
}

detail::Measurement<double> measure(const Comparison& comparison, const WindowMetric& metric,
                                    const std::stop_token& stop) {
    const MetricRows a(comparison.a, true);
    const MetricRows b(comparison.b, true);
    const auto filterLanes = metricKernels().filterLanes;
    const Rect region = comparison.region;
    const Rect counted{region.x + metric.border, region.y + metric.border, region.width - 2 * metric.border,
                       region.height - 2 * metric.border};
    const int planes = int(metric.filters.size());
    const int radius = metric.filters[0]->radius();
    const int taps = 2 * radius + 1;
    const auto map = newMap(comparison);
    double total = 0;
    std::mutex mutex;

    forEachTile(region, {96, 24 * taps}, stop, [&](Rect part) {
        const int width = (part.width + metricBlock - 1) / metricBlock * metricBlock;
        const int span = width + 2 * radius;
        const int pitch = (span + 7) / 8 * 8 + 4;
        const Scratch scratch(std::size_t(pitch) * (10 + planes * taps));
        Rgba* const first = scratch.data();
        Rgba* const second = first + pitch;
        Rgba* const prepared = second + pitch;
        Rgba* const filtered = prepared + 4 * pitch;
        const auto ring = [&](int plane, int row) { return filtered + (4 + plane * taps + row) * pitch; };
        std::vector<const Rgba*> rows(taps);
        std::vector<float> errors(width);
        double sum = 0;

        for (int done = 0; done < part.height + 2 * radius; ++done) {
            readClamped(a, region, part.x - radius, part.y - radius + done, span, first);
            readClamped(b, region, part.x - radius, part.y - radius + done, span, second);
            metric.prepare(first, second, span, prepared, pitch);
            const int newest = done % taps;
            for (int plane = 0; plane < planes; ++plane) {
                std::iota(rows.begin(), rows.end(), prepared + plane * pitch);
                filterLanes(rows.data(), metric.filters[plane]->across.data(), taps, width,
                            ring(plane, newest));
            }
            const int y = part.y + done - 2 * radius;
            if (y < part.y)
                continue;
            for (int plane = 0; plane < planes; ++plane) {
                for (int tap = 0, row = newest; tap < taps; ++tap)
                    rows[tap] = ring(plane, row = row + 1 == taps ? 0 : row + 1);
                filterLanes(rows.data(), metric.filters[plane]->down.data(), taps, width,
                            filtered + plane * pitch);
            }
            metric.finish(filtered, pitch, planes, width, errors.data());
            if (const Rect run = intersection({part.x, y, part.width, 1}, counted); !run.empty())
                sum += std::reduce(&errors[run.x - part.x], &errors[run.x - part.x] + run.width);
            if (map)
                std::transform(errors.data(), errors.data() + part.width,
                               reinterpret_cast<unsigned*>(map->at(part.x - region.x, y - region.y)),
                               [&](float error) { return (*comparison.map)(error); });
        }
        const std::scoped_lock lock(mutex);
        total += sum;
    });
    return {total, map};
}

} // namespace

detail::Measurement<double> ssimLoss(const Comparison& comparison, int channels,
                                     const std::stop_token& stop) {
    const LaneFilter window = detail::ssimWindow();
    const MetricKernels& kernels = metricKernels();
    return measure(
        comparison,
        {std::vector(channels, &window), kernels.prepareSsim, kernels.finishSsim, math::ssimRadius}, stop);
}

detail::Measurement<double> flip(const Comparison& comparison, const detail::FlipFilters& filters,
                                 const std::stop_token& stop) {
    const MetricKernels& kernels = metricKernels();
    return measure(comparison,
                   {{&filters.color, &filters.feature, &filters.color, &filters.feature},
                    kernels.prepareFlip,
                    kernels.finishFlip,
                    0},
                   stop);
}

} // namespace texel::host
