#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/ssim/ssim.h"
#include "metrics/ssim/ssim_kernels.h"
#include "metrics/ssim/weighted.h"
#include "runtime/host/survey_job.h"

// MS-SSIM (Wang et al. 2003).
namespace texel::detail {

namespace {

constexpr int windowSide = 2 * math::ssimRadius + 1;
constexpr int coarsest = 1 << (msSsimScales - 1);

class ScaleLosses : public Survey {
public:
    explicit ScaleLosses(int lanes) : lanes_(lanes) {}

    int reach() const override { return math::ssimRadius * coarsest; }
    int grain() const override { return coarsest; }

    Totals onHost(const host::SurveyJob& job) const override {
        const auto& kernels = host::fastest<host::SsimKernels>();
        const LaneFilter window = ssimWindow();
        host::RowPair images = rowsOf(job);
        Totals totals{std::vector<double>(4 * msSsimScales)};
        for (int scale = 0; scale < msSsimScales && Size{windowSide, windowSide}.fitsIn(images.size);
             ++scale) {
            const bool isLast = scale + 1 == msSsimScales;
            const auto sums = sumOverWindows(job, {images}, isLast ? kernels.each : kernels.contrast,
                                             std::vector(lanes_, &window), math::ssimRadius);
            std::ranges::copy(sums, totals.sums.begin() + 4 * scale);
            if (!isLast)
                images = halved(images, {images.size.width / 2, images.size.height / 2}, job.stop);
        }
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return msSsimLossesOnCuda(job, lanes_);
        return {};
    }

private:
    int lanes_;
};

} // namespace

double msSsimOf(int lanes, const std::function<double(int, int)>& meanLoss) {
    constexpr double exponents[msSsimScales]{0.0448, 0.2856, 0.3001, 0.2363, 0.1333};
    double sum = 0;
    int counted = 0;
    for (int lane = 0; lane < lanes; ++lane) {
        double product = 1;
        for (int scale = 0; scale < msSsimScales; ++scale)
            product *= std::pow(std::max(1 - meanLoss(scale, lane), 0.0), exponents[scale]);
        sum += std::isnan(product) ? 0 : product;
        counted += !std::isnan(product);
    }
    return counted > 0 ? sum / counted : NAN;
}

class MsSsim : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "ms_ssim",
                .label = "MS-SSIM",
                .help = "Structural similarity at five scales: 1 is identical",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 5,
                .whenIdentical = 1,
                .leastSide = windowSide * coarsest,
                .pooling = Pooling::Mean};
    }

    double measure(Surveyor& pair) const override {

        const int lanes = pair.srgbLanes();
        const bool isWeighted = needsWeightedSsim(pair);
        const std::vector<double> sums =
            isWeighted ? pair.totals(WeightedSsim(lanes, msSsimScales), Reading::Encoded).sums
                       : pair.totals(ScaleLosses(lanes), Reading::Encoded).sums;
        const auto meanLoss = [&](int scale, int lane) {
            if (const int at = WeightedSsim::placeOf(scale, lane); isWeighted)
                return sums[at] / sums[at + 1];
            return sums[4 * scale + lane] /
                   ssimWindowsIn({pair.size().width >> scale, pair.size().height >> scale});
        };
        return msSsimOf(lanes, meanLoss);
    }
};

template const MetricDefinition& listed<MetricDefinition, MsSsim>();

} // namespace texel::detail
