#include "metrics/epe/epe.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "runtime/host/survey_job.h"

#include <mutex>

namespace texel::detail {

namespace {

class EndpointErrors : public PixelSurvey {
public:
    explicit EndpointErrors(const Surveyor& pair) : lanes_(pair.ownLanes(false)) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const MeasuredImage& a = job.comparison.a;
        const MeasuredImage& b = job.comparison.b;
        Totals totals{{0, 0}};
        std::mutex mutex;
        host::forEachTile(job.comparison.region, host::stripFor(job.comparison.region), job.stop,
                          [&](Rect part) {
                              double sum = 0;
                              double count = 0;
                              for (int y = part.y; y < part.bottom(); ++y) {
                                  for (int x = part.x; x < part.right(); ++x) {
                                      const bool counts = (job.countedLanes(x, y) & lanes_) == lanes_;
                                      const double error =
                                          counts ? endpointError(a.numbers, host::samplesAt(a, x, y),
                                                                 b.numbers, host::samplesAt(b, x, y), lanes_)
                                                 : 0;
                                      sum += error;
                                      count += counts;
                                      if (job.map)
                                          *job.mapAt(x, y) = float(error);
                                  }
                              }
                              const std::scoped_lock lock(mutex);
                              totals.sums[0] += sum;
                              totals.sums[1] += count;
                          });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return endpointErrorsOnCuda(job, lanes_);
        return {};
    }

private:
    unsigned lanes_;
};

} // namespace

class Epe : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "epe",
                .label = "EPE",
                .help = "Endpoint error: the mean distance between the pixels' vectors, as flow is judged",
                .maps = {{.name = "endpoint",
                          .label = "Endpoint error",
                          .legend = "endpoint error",
                          .fullScale = 4}},
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true,
                .powerOfUnit = 1,
                .withoutValue = "no vectors"};
    }
    double measure(Surveyor& pair) const override {
        const Totals totals = pair.totals(EndpointErrors(pair), Reading::StoredUnits);
        return totals.sums[0] / totals.sums[1];
    }
    PlanePtr map(Surveyor& pair, int) const override {
        return pair.map(EndpointErrors(pair), Reading::StoredUnits);
    }
};

template const MetricDefinition& listed<MetricDefinition, Epe>();

} // namespace texel::detail
