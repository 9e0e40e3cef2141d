#include "metrics/ssim/ssim.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/ssim/ssim_kernels.h"
#include "metrics/ssim/weighted.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {
namespace {

constexpr int radius = math::ssimRadius;

class SsimLoss : public Survey {
public:
    /// With no lanes, it is that of luma.
    explicit SsimLoss(int lanes) : lanes_(lanes) {}

    int reach() const override { return radius; }
    int grain() const override { return 1; }

    Totals onHost(const host::SurveyJob& job) const override {
        const auto toLuma = [](math::Rgba* pixels, int count) {
            for (math::Rgba& p : std::span(pixels, count))
                p.r = math::luma(p);
        };
        const LaneFilter window = ssimWindow();
        return {{sumOverWindows(job, {lanes_ > 0 ? rowsOf(job) : rowsOf(job).then(toLuma)},
                                host::fastest<host::SsimKernels>().mean,
                                std::vector(std::max(lanes_, 1), &window), radius)[0]}};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{ssimLossOnCuda(job, lanes_)}};
        return {};
    }

private:
    int lanes_;
};

double ssimOf(Surveyor& pair, int lanes) {
    if (!needsWeightedSsim(pair))
        return 1 - pair.totals(SsimLoss(lanes), Reading::Encoded).sums[0] / ssimWindowsIn(pair.size());
    const std::vector<double> sums = pair.totals(WeightedSsim(lanes, 1), Reading::Encoded).sums;
    double loss = 0;
    double weight = 0;
    for (int lane = 0; lane < std::max(lanes, 1); ++lane) {
        loss += sums[WeightedSsim::placeOf(0, lane)];
        weight += sums[WeightedSsim::placeOf(0, lane) + 1];
    }
    return 1 - loss / weight;
}

PlanePtr ssimMapOf(Surveyor& pair, int lanes) {
    return needsWeightedSsim(pair) ? pair.map(WeightedSsim(lanes, 1), Reading::Encoded)
                                   : pair.map(SsimLoss(lanes), Reading::Encoded);
}

} // namespace

LaneFilter ssimWindow() {
    const Taps window = normalised(gaussian(offsets(radius), math::ssimSigma * math::ssimSigma));
    return {inLanes(window, window, window, window), inLanes(window, window, window, window)};
}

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

    double measure(Surveyor& pair) const override { return ssimOf(pair, pair.srgbLanes()); }

    PlanePtr map(Surveyor& pair, int) const override { return ssimMapOf(pair, pair.srgbLanes()); }
};

class SsimY : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "ssim_y",
                .label = "SSIM (Y)",
                .help = "SSIM of luma alone, as in papers on super-resolution and on video",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 5,
                .whenIdentical = 1,
                .leastSide = 2 * radius + 1,
                .maps = {{"ssim_y", "SSIM (Y)", "1 − SSIM of luma"}},
                .pooling = Pooling::Mean,
                .readsLuma = true};
    }

    double measure(Surveyor& pair) const override { return ssimOf(pair, pair.holdsLuma() ? 1 : 0); }

    PlanePtr map(Surveyor& pair, int) const override { return ssimMapOf(pair, pair.holdsLuma() ? 1 : 0); }
};

template const MetricDefinition& listed<MetricDefinition, SsimY>();
template const MetricDefinition& listed<MetricDefinition, Ssim>();

} // namespace texel::detail
