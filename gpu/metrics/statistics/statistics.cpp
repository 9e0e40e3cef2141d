#include "base/build.h"
#include "metrics/statistics/tally.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

namespace texel {

using namespace detail;

namespace {

class TallySurvey : public PixelSurvey {
public:
    TallySurvey(const TallyRule& rule, std::vector<int> channels)
        : rule_(rule), channels_(std::move(channels)) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const MeasuredImage& image = job.comparison.a;
        Totals totals{.sums = std::vector<double>(4 * tallySums),
                      .maxima = std::vector<double>(8, -INFINITY)};
        std::mutex mutex;
        host::forEachTile(
            job.comparison.region, host::stripFor(job.comparison.region), job.stop, [&](Rect part) {
                for (const int channel : channels_) {
                    withTallyTypes(image.numbers, [&]<typename Number>(auto depth, Number) {
                        const auto tally = tallyOf<decltype(depth)::value, Number>(image, part, channel);
                        const std::scoped_lock lock(mutex);
                        for (int i = 0; i < tallySums; ++i)
                            totals.sums[channel * tallySums + i] += tally.total(i);
                        totals.maxima[2 * channel] = std::max<double>(totals.maxima[2 * channel], tally.most);
                        totals.maxima[2 * channel + 1] =
                            std::max<double>(totals.maxima[2 * channel + 1], -tally.least);
                    });
                }
            });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return tallyOnCuda(job, rule_);
        return {};
    }

private:
    template <Depth D, typename Number>
    Tally<Number> tallyOf(const MeasuredImage& image, Rect part, int channel) const {
        constexpr int bytes = traitsOf(D).bytes;
        const host::HostPlane& plane = host::hostPlane(*image.plane);
        Tally<Number> tally;
        tally.start(rule_, channel);
        for (int y = part.y; y < part.bottom(); ++y) {
            const std::byte* stored = plane.at(part.x, y) + channel * bytes;
            for (int x = 0; x < part.width; ++x, stored += plane.pixelBytes) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, stored, bytes);
                tally.add(tallied<D, Number>(image.numbers, bits));
            }
        }
        return tally;
    }

    TallyRule rule_;
    std::vector<int> channels_;
};

Statistics tallyAround(Surveyor& surveyor, const Format& format, const TallyRule& rule) {
    const Totals totals = surveyor.totals(TallySurvey(rule, format.ownChannels()), Reading::StoredUnits);
    Statistics all;
    for (const int channel : format.ownChannels()) {
        const double* sums = &totals.sums[channel * tallySums];
        ChannelStatistics& each =
            all.emplace_back(ChannelStatistics{.channel = channel,
                                               .count = std::int64_t(sums[Counted]),
                                               .nans = std::int64_t(sums[NotANumber]),
                                               .infinities = std::int64_t(sums[Infinite]),
                                               .negatives = std::int64_t(sums[Negative]),
                                               .missing = std::int64_t(sums[Missing])});
        if (each.count == 0)
            continue;
        const double offset = sums[Summed] / sums[Counted];
        each.most = totals.maxima[2 * channel];
        each.least = 0 - totals.maxima[2 * channel + 1];
        each.mean = std::clamp(rule.pivots[channel] + offset, each.least, each.most);
        if (each.least < each.most)
            each.deviation = std::sqrt(std::max(sums[Squared] / sums[Counted] - offset * offset, 0.0));
    }
    return all;
}

Statistics measure(const Engine& engine, const Surface& image, const MeasureOptions& options) {
    // The view waits for these, to choose a range.
    Surveyor surveyor(engine, image, image, options, Lane::View);
    const Format& format = image.format();
    TallyRule rule{NoData(format), {}};
    Statistics all = tallyAround(surveyor, format, rule);
    bool hasLostPrecision = false;
    for (const ChannelStatistics& each : all) {
        hasLostPrecision |= each.least < each.most && each.deviation < 1e-3 * std::abs(each.mean);
        rule.pivots[each.channel] = traitsOf(format.depth).isFloat ? each.mean : std::round(each.mean);
    }
    return hasLostPrecision ? tallyAround(surveyor, format, rule) : all;
}

} // namespace

Statistics statistics(const Engine& engine, const Surface& image, const MeasureOptions& options) {
    if (options.region)
        return measure(engine, image, options);
    const SurfaceData& data = Access::data(engine, image);
    const std::scoped_lock lock(data.statisticsMutex);
    if (!data.statistics)
        data.statistics = measure(engine, image, options);
    return *data.statistics;
}

} // namespace texel
