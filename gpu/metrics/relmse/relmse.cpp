#include "metrics/relmse/relmse.h"

#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/sample_survey.h"

namespace texel::detail {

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

template const MetricDefinition& listed<MetricDefinition, RelMse>();

} // namespace texel::detail
