#pragma once

#include "plan/plan.h"

namespace texel::detail {

class GappedData;
class ProgramBuilder;

/// All that makes a kind of step. Everything else asks this, and a part left out does not compile.
class StepDefinition {
public:
    virtual ~StepDefinition() = default;

    /// The table fills in the kind and the group.
    virtual StepInfo describe() const = 0;
    virtual StepGroup group() const = 0;
    /// Throws if the step cannot run on such an image.
    virtual Size sizeAfter(const Step& step, Size input) const = 0;
    virtual std::optional<int> reach(const Step& step) const = 0;
    /// For each pixel, as a multiple of a blur's.
    virtual double cost(const Step& step) const = 0;
    /// Whether it may make the errors of earlier steps many times larger.
    virtual bool magnifiesErrors() const = 0;
    virtual Step forCopy(Step step, const SmallCopy& copy) const = 0;
    virtual void plan(const Step& step, Planner& planner) const = 0;

    /// On data with missing values. By default, a result is missing if any value within its reach is.
    virtual Surface aroundGaps(const Step& step, const GappedData& data) const;
    virtual bool readsSecondImage(const Step&) const { return false; }
    /// Whether a result may depend on where its pixel lies.
    virtual bool knowsItsPlace() const { return false; }
    /// Only for steps whose values must agree with each other.
    virtual void check(const Step&) const {}
    /// Only for steps whose values depend on the image.
    virtual Step toStartWith(Step step, Size) const { return step; }
    virtual Step fittedTo(Step step, Size) const { return step; }
};

/// Looks at one pixel at a time, and shares a pass with its like.
class PerPixelStep : public StepDefinition {
public:
    virtual void compile(const Step& step, ProgramBuilder& program) const = 0;
    virtual bool worksOnEncoded() const { return false; }

    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return 0; }
    double cost(const Step&) const override { return 1; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }
    void plan(const Step& step, Planner& planner) const override { planner.addPerPixel(step); }
};

/// Computes each pixel from the working pixels in a square around it. runtime/host/patches.h and
/// runtime/cuda/filter_job.h do its decoding, edges, bands and cancelling.
class NeighbourhoodStep : public StepDefinition {
public:
    virtual int radius(const Step& step) const = 0;
    virtual void onHost(const Neighbourhood& filter, const host::Job& job) const = 0;
    virtual void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const = 0;

    StepGroup group() const override { return StepGroup::Filter; }
    Size sizeAfter(const Step&, Size input) const final { return input; }
    std::optional<int> reach(const Step& step) const final { return radius(step); }
    void plan(const Step& step, Planner& planner) const override {
        planner.addNeighbourhood({step, radius(step)}, false);
    }
};

/// Computes each pixel from all of them.
class WholeImageStep : public StepDefinition {
public:
    virtual void onHost(const WholeImage& whole, const host::Job& job) const = 0;
    /// False where the GPU cannot do it, which leaves it to the host.
    virtual bool onCuda(const WholeImage& whole, cuda::FilterJob& job) const = 0;
};

/// Throws if the step's file has not been read.
const SecondImage& secondImageOf(const Step& step);
/// The step with its second image at the copy's size.
Step withSecondImageFor(Step step, const SmallCopy& copy);

/// Throws for a kind that is not in the table.
const StepDefinition& definitionOf(StepKind kind);

inline const NeighbourhoodStep& definitionOf(const Neighbourhood& filter) {
    return dynamic_cast<const NeighbourhoodStep&>(definitionOf(filter.step.kind));
}

inline const WholeImageStep& definitionOf(const WholeImage& whole) {
    return dynamic_cast<const WholeImageStep&>(definitionOf(whole.step.kind));
}

} // namespace texel::detail
