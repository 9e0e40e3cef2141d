#include "base/listed.h"
#include "plan/step_definition.h"

#include <texel/stack.h>

namespace texel {

namespace detail {

class ProjectStep : public StepDefinition {
public:
    StepInfo describe() const override {
        return {.name = "project",
                .label = "Project",
                .help = "Fold an axis of a stack: Z, or else the first",
                .action = StepAction::Smooth,
                .syntax = Syntax::Choice,
                .argument = "max|mean[,AXIS]",
                .parameters = {{.name = "method",
                                .label = "Method",
                                .range = {0, 1},
                                .whole = true,
                                .choices = {"max", "mean"},
                                .choiceLabels = {"Maximum", "Mean"},
                                .type = ParameterType::Choice},
                               {.name = "axis",
                                .label = "Axis",
                                .range = {0, 4},
                                .whole = true,
                                .choices = {"auto", "n", "t", "z", "c"},
                                .choiceLabels = {"Z, or the first", "N", "T", "Z", "C"},
                                .type = ParameterType::Choice}},
                .otherNames = "projection, MIP, maximum intensity, average, stack"};
    }
    StepGroup group() const override { return StepGroup::Other; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return 0; }
    double cost(const Step&) const override { return 1; }
    bool magnifiesErrors() const override { return false; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }
    void plan(const Step&, Planner& planner) const override { planner.add(Remap{}, planner.input()); }
};

template const StepDefinition& listed<StepDefinition, ProjectStep>();

} // namespace detail

std::optional<Projection> projectionOf(const Step& step) {
    static const StepKind project = stepKindNamed("project");
    if (step.kind != project || !step.enabled)
        return {};
    validate(step);
    constexpr std::array<char, 5> letters{0, 'N', 'T', 'Z', 'C'};
    return Projection{Fold(int(step.number("method"))), letters.at(std::size_t(step.number("axis")))};
}

} // namespace texel
