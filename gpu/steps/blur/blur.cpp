#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "steps/blur/gaussian.h"

#include <cmath>

namespace texel::detail {
namespace {

ParameterInfo sigma(double initial) {
    return {.name = "sigma",
            .label = "Sigma",
            .unit = "px",
            .range = {0, 1000},
            .usualRange = {0, 200},
            .initial = initial,
            .logarithmic = true};
}

/// False if sigma is too small to matter. The step itself magnifies the blur's errors `gain` times.
bool addBlur(const Step& step, Planner& planner, double gain) {
    Planner::Precision precision = planner.precision();
    precision.headroom *= gain;
    const std::vector<Resample> resamples = gaussianResamples(
        planner.input(), step.number("sigma"), step.edge, precision, planner.widestDirectBlur());
    for (const Resample& resample : resamples)
        planner.add(resample, {resample.x.length, resample.y.length}, step.edge);
    return !resamples.empty();
}

} // namespace

class GaussianStep : public StepDefinition {
public:
    StepGroup group() const override { return StepGroup::Filter; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step& step) const override {
        return int(std::ceil(8 * step.number("sigma")));
    }
    double cost(const Step&) const override { return 1; }

    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.set("sigma", step.number("sigma") * copy.ratio());
        return step;
    }
};

class BlurStep : public GaussianStep {
public:
    StepInfo describe() const override {
        return {.name = "blur",
                .label = "Gaussian blur",
                .help = "Blur with a Gaussian of this standard deviation in pixels",
                .action = StepAction::Smooth,
                .argument = "SIGMA",
                .edge = Edge::Clamp,
                .parameters = {sigma(2)},
                .shortcut = "Ctrl+B",
                .otherNames = "soften, smooth, low pass"};
    }
    bool magnifiesErrors() const override { return false; }
    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.averaged(step);
    }

    void plan(const Step& step, Planner& planner) const override { addBlur(step, planner, 1); }
};

class SharpenStep : public GaussianStep {
public:
    StepInfo describe() const override {
        return {.name = "sharpen",
                .label = "Sharpen",
                .help = "Add back what a Gaussian blur takes away, times an amount",
                .action = StepAction::Smooth,
                .argument = "SIGMA[,AMOUNT]",
                .edge = Edge::Clamp,
                .parameters = {sigma(1),
                               {.name = "amount",
                                .label = "Amount",
                                .range = {-100, 100},
                                .usualRange = {0, 4},
                                .initial = 1}},
                .shortcut = "Ctrl+U",
                .otherNames = "unsharp mask, clarity, detail"};
    }
    bool magnifiesErrors() const override { return true; }

    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        Step blur = makeStep(StepKind::Blur, {step.number("sigma")});
        blur.edge = step.edge;
        return data.sharpened(blur, step.number("amount"));
    }

    void plan(const Step& step, Planner& planner) const override {
        const double amount = step.number("amount");
        if (amount != 0 && addBlur(step, planner, 2 + 2 * std::abs(amount)))
            planner.sharpenByLastPass(amount);
    }
};

template const StepDefinition& listed<StepDefinition, BlurStep>();
template const StepDefinition& listed<StepDefinition, SharpenStep>();

} // namespace texel::detail
