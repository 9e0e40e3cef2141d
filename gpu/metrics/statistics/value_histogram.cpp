#include "metrics/statistics/value_histogram.h"

#include "base/build.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

#include <texel/error.h>

namespace texel {

using namespace detail;

namespace {

double bent(double value, double knee) {
    return knee > 0 ? std::asinh(value / knee) : value;
}

class BinSurvey : public PixelSurvey {
public:
    BinSurvey(const Binning& binning, std::vector<int> channels)
        : binning_(binning), channels_(std::move(channels)) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const MeasuredImage& image = job.comparison.a;
        const host::HostPlane& plane = host::hostPlane(*image.plane);
        Totals totals{std::vector<double>(4 * mostBins)};
        std::mutex mutex;
        host::forEachTile(
            job.comparison.region, host::stripFor(job.comparison.region), job.stop, [&](Rect part) {
                std::array<std::uint32_t, 4 * mostBins> counts{};
                withTallyTypes(image.numbers, [&]<typename Number>(auto depth, Number) {
                    constexpr int bytes = traitsOf(decltype(depth)::value).bytes;
                    for (int y = part.y; y < part.bottom(); ++y) {
                        const std::byte* stored = plane.at(part.x, y);
                        for (int x = 0; x < part.width; ++x, stored += plane.pixelBytes) {
                            for (const int channel : channels_) {
                                std::uint64_t bits = 0;
                                std::memcpy(&bits, stored + channel * bytes, bytes);
                                if (const int bin = binning_(
                                        tallied<decltype(depth)::value, Number>(image.numbers, bits));
                                    bin >= 0)
                                    ++counts[channel * mostBins + bin];
                            }
                        }
                    }
                });
                const std::scoped_lock lock(mutex);
                std::ranges::transform(totals.sums, counts, totals.sums.begin(), std::plus{});
            });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return binsOnCuda(job, binning_);
        return {};
    }

private:
    Binning binning_;
    std::vector<int> channels_;
};

} // namespace

double ValueAxis::placeOf(double value) const {
    return (bent(value, knee) - bent(range.low, knee)) / (bent(range.high, knee) - bent(range.low, knee));
}

double ValueAxis::valueAt(double place) const {
    const double value = std::lerp(bent(range.low, knee), bent(range.high, knee), place);
    return knee > 0 ? std::sinh(value) * knee : value;
}

std::vector<std::vector<double>> valueHistogram(const Engine& engine, const Surface& image,
                                                const ValueAxis& axis, int bins,
                                                const MeasureOptions& options) {
    if (bins < 1 || bins > mostBins || !(axis.range.low < axis.range.high))
        throw Error("a histogram needs 1 to " + std::to_string(mostBins) + " bins, and a range that rises");
    const std::vector<int> channels = image.format().ownChannels();
    const double start = bent(axis.range.low, axis.knee);
    const Binning binning{NoData(image.format()), axis.knee, start,
                          bins / (bent(axis.range.high, axis.knee) - start), bins};
    const Totals totals =
        Surveyor(engine, image, image, options).totals(BinSurvey(binning, channels), Reading::StoredUnits);
    std::vector<std::vector<double>> counts;
    counts.reserve(channels.size());
    for (const int channel : channels)
        counts.emplace_back(totals.sums.begin() + channel * mostBins,
                            totals.sums.begin() + channel * mostBins + bins);
    return counts;
}

} // namespace texel
