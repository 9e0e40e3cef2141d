#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

namespace texel::detail {

class GainStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "gain",
                .label = "Gain",
                .help = "Multiply colour by A and add B",
                .argument = "A[,B]",
                .parameters = {{.name = "factor",
                                .label = "Factor",
                                .unit = "×",
                                .range = {-1e9, 1e9},
                                .usualRange = {0.0625, 16},
                                .initial = 1,
                                .logarithmic = true},
                               {.name = "offset",
                                .label = "Offset",
                                .range = {-1e9, 1e9},
                                .usualRange = {-0.36, 0.36}}},
                .otherNames = "multiply, offset, bias"};
    }
    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }

    void compile(const Step& step, ProgramBuilder& program) const override {
        program.add({math::Opcode::Gain, float(step.number("factor")), float(step.number("offset"))});
    }
};

template const StepDefinition& listed<StepDefinition, GainStep>();

} // namespace texel::detail
