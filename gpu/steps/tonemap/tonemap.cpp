#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

namespace texel::detail {

class ToneMapStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "tonemap",
                .label = "Tone map",
                .help = "Bring HDR light into the range from 0 to 1",
                .syntax = Syntax::Choice,
                .argument = "reinhard|aces",
                .parameters = {{.name = "curve",
                                .label = "Curve",
                                .range = {0, 1},
                                .whole = true,
                                .choices = {"reinhard", "aces"},
                                .choiceLabels = {"Reinhard", "ACES"},
                                .type = ParameterType::Choice}},
                .otherNames = "HDR, highlights, filmic",
                .takesFractions = true};
    }

    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }

    void compile(const Step& step, ProgramBuilder& program) const override {
        program.add(
            {math::Opcode::ToneMap, float(step.number("curve") == 0 ? ToneMap::Reinhard : ToneMap::Aces)});
    }
};

template const StepDefinition& listed<StepDefinition, ToneMapStep>();

} // namespace texel::detail
