#include "metrics/ssim/ssim.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/ssim/ssim_kernels.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {
namespace {

constexpr int radius = math::ssimRadius;

class SsimLoss : public Survey {
public:
    explicit SsimLoss(int lanes) : lanes_(lanes) {
        const Taps window = normalised(gaussian(offsets(radius), 1.5 * 1.5));
        window_.across = window_.down = inLanes(window, window, window, window);
    }

    int reach() const override { return radius; }
    int grain() const override { return 1; }

    Totals onHost(const host::SurveyJob& job) const override {
        return {
            {sumOverWindows(job, host::fastest<host::SsimKernels>(), std::vector(lanes_, &window_), radius)}};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{ssimLossOnCuda(job, lanes_, window_)}};
        return {};
    }

private:
    int lanes_;
    LaneFilter window_;
};

} // namespace

class Ssim : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "ssim",
                .label = "SSIM",
                .help = "Structural similarity: 1 is identical",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 5,
                .whenIdentical = 1,
                .leastSide = 2 * radius + 1,
                .isStandard = true,
                .maps = {{"ssim", "SSIM", "1 − SSIM", "8"}},
                .pooling = Pooling::Mean};
    }

    double measure(Surveyor& pair) const override {
        const Size windows{pair.size().width - 2 * radius, pair.size().height - 2 * radius};
        return 1 - pair.totals(SsimLoss(pair.srgbLanes())).sums[0] / double(windows.pixels());
    }

    PlanePtr map(Surveyor& pair, int) const override { return pair.map(SsimLoss(pair.srgbLanes())); }
};

template const MetricDefinition& listed<MetricDefinition, Ssim>();

} // namespace texel::detail
