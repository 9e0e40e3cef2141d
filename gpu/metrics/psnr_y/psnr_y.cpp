#include "metrics/psnr_y/psnr_y.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

namespace {

class LumaErrors : public PixelSurvey {
public:
    Totals onHost(const host::SurveyJob& job) const override {
        return {{sumOverPixels(job, [](const math::Rgba* a, const math::Rgba* b, int count, float* errors) {
            std::transform(a, a + count, b, errors, SquaredLumaError{});
        })}};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{lumaErrorOnCuda(job)}};
        return {};
    }
};

} // namespace

class PsnrY : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "psnr_y",
                .label = "PSNR (Y)",
                .help = "PSNR of luma alone, as in papers on super-resolution and on video",
                .unit = "dB",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 2,
                .whenIdentical = INFINITY,
                .pooling = Pooling::MeanPower,
                .readsLuma = true};
    }

    double measure(Surveyor& pair) const override {
        if (pair.holdsLuma())
            return pair.errors().psnr;
        return 10 * std::log10(pair.countedPixels() / pair.totals(LumaErrors(), Reading::Encoded).sums[0]);
    }
};

template const MetricDefinition& listed<MetricDefinition, PsnrY>();

} // namespace texel::detail
