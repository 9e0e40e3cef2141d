#include "metrics/histogram/histogram.h"

#include "base/build.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

namespace texel {

using namespace detail;
using namespace host;

namespace {

constexpr std::size_t bins = std::tuple_size_v<Histogram::value_type>;

class HistogramSurvey : public PixelSurvey {
public:
    Totals onHost(const SurveyJob& job) const override {
        const MetricRows rows(job.comparison.a, false);
        Totals totals{std::vector<double>(3 * bins)};
        std::mutex mutex;
        forEachTile(job.comparison.region, stripFor(job.comparison.region), job.stop, [&](Rect part) {
            std::array<std::uint32_t, 3 * bins> counts{};
            const Scratch row(part.width + 1);
            const auto bin = [](float value) { return int(math::saturate(value) * 510 + 1) / 2; };
            for (int y = part.y; y < part.bottom(); ++y) {
                rows.read(part.x, y, part.width, row.data());
                for (const Rgba& p : std::span(row.data(), part.width)) {
                    if (p.a <= 0 && !job.comparison.a.encoding.isData)
                        continue;
                    ++counts[bin(p.r)];
                    ++counts[bins + bin(p.g)];
                    ++counts[2 * bins + bin(p.b)];
                }
            }
            const std::scoped_lock lock(mutex);
            std::ranges::transform(totals.sums, counts, totals.sums.begin(), std::plus{});
        });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return histogramOnCuda(job);
        return {};
    }
};

} // namespace

Histogram histogram(const Engine& engine, const Surface& image, const MeasureOptions& options) {
    const std::vector<double> sums = Surveyor(engine, image, image, options).totals(HistogramSurvey()).sums;
    Histogram all;
    for (std::size_t i = 0; i < sums.size(); ++i)
        all[i / bins][i % bins] = std::uint32_t(sums[i]);
    return all;
}

} // namespace texel
