#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "steps/formula/free_parameter.h"
#include "steps/formula/program.h"

namespace texel::detail {

namespace {

std::shared_ptr<const FormulaCode> codeOf(const Step& step) {
    return compileFormula(std::get<std::string>(step.get("expression")));
}

} // namespace

class FormulaStep : public NeighbourhoodStep {
public:
    StepInfo describe() const override {

        return {.name = "formula",
                .label = "Formula",
                .help = "Compute each colour channel, or with ; between, red, green, blue and alpha",
                .syntax = Syntax::Formula,
                .argument = "EXPR",
                .edge = Edge::Clamp,
                .parameters = {{.name = "expression",
                                .label = "Formula",
                                .type = ParameterType::Text,
                                .initialText = "v"},
                               freeParameter("p1"),
                               freeParameter("p2"),
                               freeParameter("p3"),
                               freeParameter("p4"),
                               {.name = "with", .label = "With", .type = ParameterType::ImageFile}},
                .otherNames = "expression, maths, math, calculator, shader, invert, swap channels"};
    }
    StepGroup group() const override { return StepGroup::Other; }
    void check(const Step& step) const override { codeOf(step); }
    bool readsSecondImage(const Step& step) const override { return codeOf(step)->tree.needs.secondImage; }
    int radius(const Step& step) const override { return codeOf(step)->tree.reach; }
    double cost(const Step& step) const override { return 1 + double(codeOf(step)->tree.nodes.size()) / 20; }
    bool knowsItsPlace() const override { return true; }
    bool magnifiesErrors() const override { return true; }
    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.parameters[realSizeKey] =
            NumberRows{{double(copy.realSize.width), double(copy.realSize.height)}};
        return step.image ? withSecondImageFor(step, copy) : step;
    }
    void plan(const Step& step, Planner& planner) const override {
        const auto code = codeOf(step);
        Neighbourhood filter{.step = step, .reach = code->tree.reach, .seesNonFinite = true};
        if (!code->tree.needs.secondImage) {
            filter.step.image = nullptr;
        } else if (!step.image && step.file().empty()) {
            throw Error("formula: it reads a second image, and has none; --with names one");
        } else {
            secondImageOf(step);
        }
        if (const int expressions = int(code->tree.roots.size()); expressions > 1)
            planner.allowChannels(expressions);
        planner.addNeighbourhood(filter, false);
    }
    Surface aroundGaps(const Step& step, const GappedData& data) const override { return data.asItIs(step); }

    void onHost(const Neighbourhood& filter, const host::Job& job) const override {
        formulaOnHost(filter, job);
    }
    void onCuda(const Neighbourhood& filter, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            formulaOnCuda(filter, job);
    }
};

template const StepDefinition& listed<StepDefinition, FormulaStep>();

} // namespace texel::detail

texel::FormulaNeeds texel::needsOfFormula(std::string_view text) {
    return detail::compileFormula(std::string(text))->tree.needs;
}
