#include "metrics/absolute/absolute.h"

#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/sample_survey.h"

namespace texel::detail {

class Mae : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "mae",
                .label = "MAE",
                .help = "Mean absolute error of the image's own channels, in the numbers that A stores",
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true};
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
                .readsStoredNumbers = true};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<AbsoluteError>::of(pair, Reading::StoredUnits).largest;
    }
};

template const MetricDefinition& listed<MetricDefinition, Mae>();
template const MetricDefinition& listed<MetricDefinition, MaxAbs>();

} // namespace texel::detail
