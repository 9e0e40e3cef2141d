#include "view/mask.h"

#include "base/build.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {
namespace {

class MaskSurvey : public PixelSurvey {
public:
    explicit MaskSurvey(MaskRule rule) : rule_(rule) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const MeasuredImage& image = job.comparison.a;
        host::forEachTile(job.comparison.region, host::stripFor(job.comparison.region), job.stop,
                          [&](Rect part) {
                              for (int y = part.y; y < part.bottom(); ++y) {
                                  float* mask = job.mapAt(part.x, y);
                                  for (int x = part.x; x < part.right(); ++x)
                                      *mask++ = rule_(image.numbers, host::samplesAt(image, x, y));
                              }
                          });
        return {};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            maskOnCuda(job, rule_);
        return {};
    }

private:
    MaskRule rule_;
};

} // namespace

Surface maskOf(const Engine& engine, const Surface& image, Reduction kind) {
    const Format& format = image.format();
    const MaskRule rule{kind == Reduction::NoData ? format.noData.value_or(NAN) : NAN,
                        format.channels - format.isAlpha(format.channels - 1)};
    return Access::surface(
        engine, Surveyor(engine, image, image, {}, Lane::View).map(MaskSurvey(rule), Reading::StoredUnits),
        mapFormat);
}

} // namespace texel::detail
