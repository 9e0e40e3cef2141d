#include "steps/bilateral/bilateral.h"

#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "runtime/host/patches.h"
#include "steps/bilateral/bilateral_kernels.h"
#include <numbers>

namespace texel::detail {

namespace {

Falloff falloffOf(const Step& step, bool repeatsGrey) {
    const auto of = [&](const char* sigma) {
        return float(std::min(std::numbers::log2e / (2 * std::pow(step.number(sigma), 2)), 1e30));
    };
    return {of("sigma"), of("range"), repeatsGrey ? std::numbers::inv_sqrt3_v<float> : 1};
}

/// What is compared: encoded colour, multiplied by alpha.
cv::Mat guideOf(const cv::Mat& source, const Neighbourhood& filter, float colorShare) {
    cv::Mat guide(source.size(), CV_32FC4);
    std::vector<math::Rgba> row(source.cols + 1);
    const std::span pixels(row.data(), source.cols);
    for (int y = 0; y < source.rows; ++y) {
        if (const auto* grey = source.ptr<float>(y); filter.lanes == 1)
            std::transform(grey, grey + source.cols, row.begin(), [](float v) {
                return math::Rgba{v, v, v, 1};
            });
        else
            std::copy_n(source.ptr<math::Rgba>(y), source.cols, row.begin());
        if (!filter.workingIsEncoded) {
            for (math::Rgba& p : pixels)
                p = math::scaleColor(p, 1 / math::lightAlpha(p));
            host::applyCurve(filter.curve, true, pixels);
        }
        std::ranges::transform(pixels, guide.ptr<math::Rgba>(y), [&](math::Rgba p) {
            return math::scaleColor(p, colorShare * (filter.workingIsEncoded ? 1 : math::lightAlpha(p)));
        });
    }
    return guide;
}

std::vector<cv::Mat> planesOf(const cv::Mat& pixels) {
    cv::Mat roomy;
    cv::copyMakeBorder(pixels, roomy, 0, 0, 0, 8, cv::BORDER_CONSTANT);
    std::vector<cv::Mat> planes;
    cv::split(roomy, planes);
    return planes;
}

} // namespace

class BilateralStep : public NeighbourhoodStep {
public:
    StepInfo describe() const override {
        return {.name = "bilateral",
                .label = "Bilateral",
                .help = "Smooth over S pixels, but only among colours within about R",
                .action = StepAction::Smooth,
                .argument = "S,R",
                .required = 2,
                .edge = Edge::Clamp,
                .parameters = {{.name = "sigma",
                                .label = "Sigma",
                                .unit = "px",
                                .range = {0, 20},
                                .usualRange = {0.3, 8},
                                .initial = 2,
                                .logarithmic = true},
                               {.name = "range",
                                .label = "Range",
                                .range = {0, 1e15},
                                .usualRange = {0.01, 1},
                                .initial = 0.1,
                                .logarithmic = true}},
                .otherNames = "denoise, noise reduction, surface blur, smooth, edge-preserving"};
    }
    int radius(const Step& step) const override { return int(std::ceil(3 * step.number("sigma"))); }
    double cost(const Step& step) const override { return 2 + std::pow(2 * radius(step) + 1, 2) / 25; }
    bool magnifiesErrors() const override { return true; }
    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.set("sigma", std::min(step.number("sigma") * copy.ratio(), 20.0));
        return step;
    }
    void plan(const Step& step, Planner& planner) const override {
        if (radius(step) > 0 && step.number("range") > 0)
            NeighbourhoodStep::plan(step, planner);
    }

    /// So far from any value that it has no weight, and yet its square is a float.
    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.ignoring(1e18F, step);
    }

    /// OpenCV's has a round window, and takes the distance between colours as a sum.
    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        const Falloff falloff = falloffOf(filter.step, filter.isGrey && filter.lanes > 1);
        const auto averageRow = host::fastest<host::BilateralKernels>().row[filter.lanes];
        const host::FilterRows rows(filter, job);
        rows.forEachPatch({128, 64}, [&](const cv::Mat& source) {
            const std::vector<cv::Mat> guides = planesOf(guideOf(source, filter, falloff.colorShare));
            const std::vector<cv::Mat> values = planesOf(source);
            const cv::Size size = rows.inner(source).size();
            std::vector<cv::Mat> results = planesOf(rows.inner(source).clone());
            for (int y = 0; y < size.height; ++y) {
                host::BilateralRow row{.pitch = values[0].step1(),
                                       .length = size.width,
                                       .radius = filter.reach,
                                       .space = falloff.space,
                                       .range = falloff.range};
                for (int c = 0; c < filter.lanes; ++c) {
                    row.guides[c] = guides[c].ptr<float>(y);
                    row.values[c] = values[c].ptr<float>(y);
                    row.results[c] = results[c].ptr<float>(y);
                }
                averageRow(row);
            }
            cv::Mat result;
            cv::merge(results, result);
            return result({{}, size});
        });
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            bilateralOnCuda(filter, falloffOf(filter.step, filter.isGrey), job);
    }
};

template const StepDefinition& listed<StepDefinition, BilateralStep>();

} // namespace texel::detail
