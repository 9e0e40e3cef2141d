// The metrics that add up an error over the images' own channels.
#include "metrics/sample_errors/sample_errors.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "runtime/host/survey_job.h"

#include <bit>

namespace texel::detail {

template <typename ErrorOf>
class SampleSurvey : public PixelSurvey {
public:
    struct Result {
        double mean;
        double largest;
    };

    /// Alpha counts only in stored units.
    static Result of(Surveyor& pair, Reading reading) {
        const unsigned lanes = pair.ownLanes(reading == Reading::StoredUnits);
        const Totals totals = pair.totals(SampleSurvey(lanes), reading);
        return {totals.sums[0] / pair.countedSamples(lanes), totals.largest};
    }

    Totals onHost(const host::SurveyJob& job) const override {
        return sumOverSamples(job, ErrorOf{}, lanes_);
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return sumOnCuda(job, ErrorOf{}, lanes_);
        return {};
    }

private:
    explicit SampleSurvey(unsigned lanes) : lanes_(lanes) {}

    unsigned lanes_;
};

class Mse : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "mse",
                .label = "MSE",
                .help = "Mean squared error of the image's own channels, in the numbers that A stores",
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true,
                .powerOfUnit = 2};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<SquaredError>::of(pair, Reading::StoredUnits).mean;
    }
};

class Mae : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "mae",
                .label = "MAE",
                .help = "Mean absolute error of the image's own channels, in the numbers that A stores",
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true,
                .powerOfUnit = 1};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<AbsoluteError>::of(pair, Reading::StoredUnits).mean;
    }
};

class MaxAbs : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "max_abs",
                .label = "Largest B − A",
                .help = "The largest difference of any own channel, in the numbers that A stores",
                .digits = 6,
                .readsStoredNumbers = true,
                .powerOfUnit = 1};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<AbsoluteError>::of(pair, Reading::StoredUnits).largest;
    }
};

class RelMse : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "relmse",
                .label = "Relative MSE",
                .help = "The mean of (B − A)² / (A² + 0.01) in linear light, as renders are judged",
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<RelativeError>::of(pair, Reading::Light).mean;
    }
};

class Bias : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "bias",
                .label = "Bias",
                .help = "The mean of B − A in linear light, or in data's numbers: above 0, B is brighter",
                .better = Better::NearerZero,
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true};
    }
    double measure(Surveyor& pair) const override {
        return SampleSurvey<SignedError>::of(pair, Reading::Light).mean;
    }
};

template const MetricDefinition& listed<MetricDefinition, Bias>();
template const MetricDefinition& listed<MetricDefinition, Mse>();
template const MetricDefinition& listed<MetricDefinition, Mae>();
template const MetricDefinition& listed<MetricDefinition, MaxAbs>();
template const MetricDefinition& listed<MetricDefinition, RelMse>();

} // namespace texel::detail
