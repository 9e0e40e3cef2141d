// The measures that look at one pixel at a time.
#include "runtime/host/metric_rows.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

#include <cmath>

namespace texel::host {
namespace {

using detail::ErrorTotals;
constexpr int block = math::differenceBlock;
constexpr int tileWidth = 8 * block;

bool finiteAlike(const float* a, const float* b, int pixel) {
    for (int i = 4 * pixel; i < 4 * pixel + 4; ++i)
        if ((!a || std::isfinite(a[i])) != (!b || std::isfinite(b[i])))
            return false;
    return true;
}

} // namespace

detail::Measurement<ErrorTotals> errors(const detail::Comparison& comparison, std::vector<Difference>* worst,
                                        const std::stop_token& stop) {
    const MetricRows a(comparison.a, true);
    const MetricRows b(comparison.b, true);
    const Rect region = comparison.region;
    const auto map = newMap(comparison);
    ErrorTotals totals{};
    std::mutex mutex;
    forEachTile(region, {tileWidth, block}, stop, [&](Rect part) {
        ErrorTotals tile{};
        std::array<Difference, tileWidth / block> tileWorst{};
        std::array<Rgba, tileWidth + metricBlock> first;
        std::array<Rgba, tileWidth + metricBlock> differences;
        for (int y = part.y; y < part.bottom(); ++y) {
            a.read(part.x, y, part.width, first.data());
            b.read(part.x, y, part.width, differences.data());
            for (auto* row : {&first, &differences})
                std::fill_n(row->begin() + part.width, metricBlock, Rgba{0, 0, 0, 1});
            const RowErrors row =
                metricKernels().errors(first.data(), differences.data(), part.width, comparison.noiseFloor);
            tile.add({row.squaredError, unsigned(row.differing), 0, row.maxError, row.transparent,
                      row.outOfRange});

            const float* floatsA = a.floats(part.x, y);
            const float* floatsB = b.floats(part.x, y);
            if (!map && !floatsA && !floatsB && !(worst && row.differing > 0))
                continue;
            for (int i = 0; i < part.width; ++i) {
                float error = math::worstChannel(differences[i]);
                error = std::abs(error) > comparison.noiseFloor ? error : 0;
                if ((floatsA || floatsB) && !finiteAlike(floatsA, floatsB, i)) {
                    ++tile.nonFinite;
                    tile.differing += error == 0;
                    error = INFINITY;
                }
                if (std::abs(error) > tileWorst[i / block].error)
                    tileWorst[i / block] = {{part.x + i, y}, std::abs(error)};
                if (map)
                    reinterpret_cast<unsigned*>(map->at(part.x - region.x, y - region.y))[i] =
                        (*comparison.map)(error);
            }
        }
        const std::scoped_lock lock(mutex);
        totals.add(tile);
        if (worst)
            std::ranges::copy_if(tileWorst, std::back_inserter(*worst),
                                 [](const Difference& d) { return d.error > 0; });
    });
    return {totals, map};
}

Histogram histogram(const detail::MeasuredImage& image, Rect region, const std::stop_token& stop) {
    const MetricRows rows(image, false);
    Histogram total{};
    std::mutex mutex;
    forEachTile(region, stripFor(region), stop, [&](Rect part) {
        Histogram counts{};
        const Scratch row(part.width + 1);
        const auto bin = [](float value) { return int(math::saturate(value) * 510 + 1) / 2; };
        for (int y = part.y; y < part.bottom(); ++y) {
            rows.read(part.x, y, part.width, row.data());
            for (const Rgba& p : std::span(row.data(), part.width)) {
                if (p.a <= 0)
                    continue;
                ++counts[0][bin(p.r)];
                ++counts[1][bin(p.g)];
                ++counts[2][bin(p.b)];
            }
        }
        const std::scoped_lock lock(mutex);
        for (int c = 0; c < 3; ++c)
            std::ranges::transform(total[c], counts[c], total[c].begin(), std::plus{});
    });
    return total;
}

} // namespace texel::host
