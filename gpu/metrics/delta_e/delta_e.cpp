#include "metrics/delta_e/delta_e.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/delta_e/delta_e_kernels.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

namespace {

class ColorErrors : public PixelSurvey {
public:
    Totals onHost(const host::SurveyJob& job) const override {
        return {{sumOverPixels(job, host::fastest<host::DeltaEKernels>().errors)}};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{deltaESumOnCuda(job)}};
        return {};
    }
};

} // namespace

class DeltaE : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "delta_e",
                .label = "ΔE 2000",
                .help = "The mean CIEDE2000 colour difference: about 1 is just noticeable",
                .notation = Notation::Decimals,
                .digits = 3,
                .maps = {{.name = "delta_e", .label = "ΔE 2000", .legend = "ΔE 2000", .fullScale = 25}},
                .pooling = Pooling::Mean};
    }

    double measure(Surveyor& pair) const override {
        return pair.totals(ColorErrors()).sums[0] / pair.countedPixels();
    }

    PlanePtr map(Surveyor& pair, int) const override { return pair.map(ColorErrors()); }
};

template const MetricDefinition& listed<MetricDefinition, DeltaE>();

} // namespace texel::detail
