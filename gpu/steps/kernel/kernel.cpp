#include "steps/kernel/kernel.h"

#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "steps/kernel/kernel_host.h"
#include "texel/error.h"
#include <opencv2/core.hpp>

namespace texel::detail {

namespace {

constexpr int largestSide = 63;

cv::Mat1d weightsOf(const Step& step) {
    const auto rows = std::get<NumberRows>(step.get("weights"));
    if (rows.empty())
        return cv::Mat1d::ones(1, 1);
    cv::Mat1d weights(int(rows.size()), int(rows[0].size()));
    for (int y = 0; y < weights.rows; ++y)
        std::ranges::copy(rows[y], weights[y]);
    return weights;
}

KernelWeights inFloats(const cv::Mat1d& weights) {
    return {{weights.cols, weights.rows}, {weights.begin(), weights.end()}};
}

Correlation correlationOf(const Step& step) {
    const cv::Mat1d weights = weightsOf(step) / step.number("divisor");
    Correlation correlation{inFloats(weights)};
    const double sum = cv::sum(weights)[0];
    if (sum > 0 && std::ranges::min(correlation.weights.values) >= 0)
        correlation.alphaScale = float(1 / sum);
    double largest = 0;
    cv::Point at;
    cv::minMaxLoc(cv::abs(weights), nullptr, &largest, nullptr, &at);
    if (largest == 0 || weights.rows == 1 || weights.cols == 1)
        return correlation;
    const cv::Mat1d row = weights.row(at.y) / weights(at);
    const cv::Mat1d column = weights.col(at.x).clone();
    // Weights that were saved with a few digits are not quite a product, but are within a float's rounding of
    // one.
    if (cv::norm(column * row, weights, cv::NORM_L1) <= 1e-6 * cv::norm(weights, cv::NORM_L1))
        correlation.factors = {inFloats(row), inFloats(column)};
    return correlation;
}

} // namespace

class KernelStep : public NeighbourhoodStep {
public:
    StepInfo describe() const override {
        return {.name = "kernel",
                .label = "Kernel",
                .help = "Lay any weights over each pixel, as typed or from a text FILE",
                .syntax = Syntax::Kernel,
                .argument = "ROW;ROW...[/DIVISOR]",
                .edge = Edge::Clamp,
                .parameters = {{.name = "weights",
                                .label = "Weights",
                                .range = {-1e12, 1e12},
                                .type = ParameterType::Matrix},
                               {.name = "divisor",
                                .label = "Divisor",
                                .range = {-1e12, 1e12},
                                .usualRange = {1, 256},
                                .initial = 1,
                                .logarithmic = true}},
                .otherNames =
                    "convolve, convolution, correlate, matrix, box, Laplacian, emboss, motion blur"};
    }
    void check(const Step& step) const override {
        const cv::Mat1d weights = weightsOf(step);
        if (weights.rows % 2 == 0 || weights.cols % 2 == 0 ||
            std::max(weights.rows, weights.cols) > largestSide)
            throw Error("has " + std::to_string(weights.rows) + " rows of " + std::to_string(weights.cols) +
                        ", but both must be odd, and at most " + std::to_string(largestSide));
        if (std::abs(step.number("divisor")) < 1e-12)
            throw Error("the divisor cannot be 0");
    }
    Step toStartWith(Step step, Size) const override {
        step.set("weights", NumberRows{{1, 2, 1}, {2, 4, 2}, {1, 2, 1}});
        step.set("divisor", 16.0);
        return step;
    }
    int radius(const Step& step) const override {
        const cv::Mat1d weights = weightsOf(step);
        return std::max(weights.rows, weights.cols) / 2;
    }
    double cost(const Step& step) const override {
        return 1 + std::min(double(weightsOf(step).total()), 1200.0) / 30;
    }
    bool magnifiesErrors() const override { return true; }

    /// Weights that smooth shrink with the image. Those that find edges would cancel out, so they stay.
    Step forCopy(Step step, const SmallCopy& copy) const override {
        if (copy.ratio() >= 1 || !correlationOf(step).alphaScale)
            return step;
        const cv::Mat1d weights = weightsOf(step);
        const auto place = [&](int i, int length) {
            const int middle = length / 2;
            return std::lround((i - middle) * copy.ratio()) + std::lround(middle * copy.ratio());
        };
        NumberRows rows(place(weights.rows - 1, weights.rows) + 1,
                        std::vector<double>(place(weights.cols - 1, weights.cols) + 1));
        for (int y = 0; y < weights.rows; ++y)
            for (int x = 0; x < weights.cols; ++x)
                rows[place(y, weights.rows)][place(x, weights.cols)] += weights(y, x);
        step.set("weights", rows);
        return step;
    }

    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        if (const std::optional<float> scale = correlationOf(step).alphaScale)
            return data.averaged(step, 1.0 / *scale);
        auto rows = std::get<NumberRows>(step.get("weights"));
        for (std::vector<double>& row : rows)
            for (double& weight : row)
                weight = weight != 0;
        Step reads = step;
        reads.set("weights", rows);
        reads.set("divisor", 1.0);
        return data.spoiled(step, reads);
    }

    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        correlateOnHost(filter, correlationOf(filter.step), job);
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            correlateOnCuda(filter, correlationOf(filter.step), job);
    }
};

class SobelStep : public NeighbourhoodStep {
public:
    StepInfo describe() const override {
        return {.name = "sobel",
                .label = "Sobel edges",
                .help = "Take the steepness of each colour channel, per pixel",
                .edge = Edge::Clamp,
                .otherNames = "gradient, edge detection, find edges, outline"};
    }
    int radius(const Step&) const override { return 1; }
    double cost(const Step&) const override { return 1.5; }
    bool magnifiesErrors() const override { return true; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }

    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        sobelOnHost(filter, job);
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            sobelOnCuda(filter, job);
    }
};

template const StepDefinition& listed<StepDefinition, KernelStep>();
template const StepDefinition& listed<StepDefinition, SobelStep>();

} // namespace texel::detail
