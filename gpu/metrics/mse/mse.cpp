#include "metrics/mse/mse.h"

#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/sample_survey.h"

namespace texel::detail {

class Mse : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "mse",
                .label = "MSE",
                .help = "Mean squared error of the image's own channels, in the numbers that A stores",
                .digits = 6,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true};
    }

    double measure(Surveyor& pair) const override {
        return SampleSurvey<SquaredError>::of(pair, Reading::StoredUnits).mean;
    }
};

template const MetricDefinition& listed<MetricDefinition, Mse>();

} // namespace texel::detail
