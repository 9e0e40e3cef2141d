// The steps that pick one of the values in a square, by its rank.
#include "steps/rank/rank.h"

#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include <cmath>

namespace texel::detail {

class RankStep : public NeighbourhoodStep {
public:
    int radius(const Step& step) const override { return int(step.number("radius")); }
    bool magnifiesErrors() const override { return false; }
    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.set("radius", std::min(std::round(radius(step) * copy.ratio()),
                                    texel::describe(step.kind).parameters[0].range.high));
        return step;
    }
    void plan(const Step& step, Planner& planner) const override {
        if (radius(step) > 0)
            planner.addNeighbourhood({step, radius(step)}, true);
    }

protected:
    static StepInfo withRadius(StepInfo info, double largest, double usual) {
        info.action = StepAction::Smooth;
        info.argument = "R";
        info.edge = Edge::Clamp;
        info.parameters = {{.name = "radius",
                            .label = "Radius",
                            .unit = "px",
                            .range = {0, largest},
                            .usualRange = {0, usual},
                            .initial = 1,
                            .whole = true}};
        return info;
    }
};

class MedianStep : public RankStep {
public:
    StepInfo describe() const override {
        return withRadius({.name = "median",
                           .label = "Median",
                           .help = "Take each channel's middle value in a square of 2R + 1 pixels a side",
                           .otherNames = "denoise, noise reduction, despeckle, hot pixels"},
                          50, 10);
    }
    double cost(const Step& step) const override {
        return std::min(2 * std::pow(radius(step), 2), 40.0 + 2 * radius(step));
    }
    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.skipping(step);
    }

    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        filter.skipsAbsent ? medianOfPresentOnHost(filter, job) : medianOnHost(filter, job);
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            filter.skipsAbsent ? medianOfPresentOnCuda(filter, job) : medianOnCuda(filter, job);
    }
};

template <Extreme Wanted>
class ExtremeStep : public RankStep {
public:
    double cost(const Step&) const override { return 2; }
    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.ignoring(Wanted == Extreme::Least ? math::absentMark : -math::absentMark, step);
    }

    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        extremeOnHost(filter, Wanted, job);
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            extremeOnCuda(filter, Wanted, job);
    }
};

class ErodeStep : public ExtremeStep<Extreme::Least> {
public:
    StepInfo describe() const override {
        return withRadius({.name = "erode",
                           .label = "Erode",
                           .help = "Take each channel's least value in a square of 2R + 1 pixels a side",
                           .otherNames = "minimum, morphology, shrink, opening"},
                          1000, 20);
    }
};

class DilateStep : public ExtremeStep<Extreme::Most> {
public:
    StepInfo describe() const override {
        return withRadius({.name = "dilate",
                           .label = "Dilate",
                           .help = "Take each channel's largest value in a square of 2R + 1 pixels a side",
                           .otherNames = "maximum, morphology, grow, closing"},
                          1000, 20);
    }
};

template const StepDefinition& listed<StepDefinition, MedianStep>();
template const StepDefinition& listed<StepDefinition, ErodeStep>();
template const StepDefinition& listed<StepDefinition, DilateStep>();

} // namespace texel::detail
