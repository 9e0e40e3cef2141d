#include "metrics/mse/mse.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {
namespace {

class SquaredErrors : public Survey {
public:
    explicit SquaredErrors(math::Rgba weights) : error_{weights} {}
    int reach() const override { return 0; }
    int grain() const override { return 1; }
    Totals onHost(const host::SurveyJob& job) const override { return sumOverPixels(job, error_); }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return sumOnCuda(job, error_);
        return {};
    }

private:
    SquaredError error_;
};

} // namespace

class Mse : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "mse",
                .label = "MSE",
                .help = "Mean squared error of the image's own channels, in the numbers that A stores",
                .digits = 6};
    }
    double measure(Surveyor& pair) const override {
        return pair.totals(SquaredErrors(pair.channelWeights()), Reading::StoredUnits).sums[0] /
               double(pair.size().pixels());
    }
};

template const MetricDefinition& listed<MetricDefinition, Mse>();

} // namespace texel::detail
