#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/ssim/ssim.h"
#include "metrics/ssim/ssim_kernels.h"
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
        host::RowPair images = rowsOf(job).then([](math::Rgba* pixels, int count) {
            std::transform(pixels, pixels + count, pixels, [](math::Rgba p) { return math::saturated(p); });
        });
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
        constexpr double exponents[msSsimScales]{0.0448, 0.2856, 0.3001, 0.2363, 0.1333};
        const int lanes = pair.srgbLanes();
        const std::vector<double> losses = pair.totals(ScaleLosses(lanes)).sums;
        double sum = 0;
        for (int lane = 0; lane < lanes; ++lane) {
            double product = 1;
            for (int scale = 0; scale < msSsimScales; ++scale) {
                const double windows =
                    ssimWindowsIn({pair.size().width >> scale, pair.size().height >> scale});
                product *= std::pow(std::max(1 - losses[4 * scale + lane] / windows, 0.0), exponents[scale]);
            }
            sum += product;
        }
        return sum / lanes;
    }
};

template const MetricDefinition& listed<MetricDefinition, MsSsim>();

} // namespace texel::detail
