#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"
#include "texel/error.h"

namespace texel::detail {
namespace {

Instruction lookup(math::Opcode opcode, const std::shared_ptr<const ColorTable>& owner,
                   const ColorTable::Part& part) {
    Instruction instruction{opcode};
    instruction.tables[0] = {{owner, &part.entries}, 4};
    const auto scale = [&](int c) { return float(1 / (part.high[c] - part.low[c])); };
    const auto offset = [&](int c) { return float(-part.low[c] / (part.high[c] - part.low[c])); };
    instruction.coefficients.domain = {
        {scale(0), scale(1), scale(2)}, {offset(0), offset(1), offset(2)}, float(part.size - 1)};
    return instruction;
}

} // namespace

class LutStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "lut",
                .label = "Colour table",
                .help = "Map encoded colours through a 1D or 3D table",
                .syntax = Syntax::TableFile,
                .argument = "FILE.cube",
                .parameters = {{.name = "file", .label = "File", .type = ParameterType::TableFile}},
                .otherNames = "LUT, cube, grade, look, film",
                .takesFractions = true};
    }
    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }

    bool worksOnEncoded() const override { return true; }

    void plan(const Step& step, Planner& planner) const override {
        if (!step.table)
            throw Error("lut: its file has not been read: " + step.file());
        planner.allowColor();
        planner.addPerPixel(step);
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        if (step.table->curves.size > 0)
            program.addOnEncoded(lookup(math::Opcode::Lookup1d, step.table, step.table->curves));
        if (step.table->cube.size > 0)
            program.addOnEncoded(lookup(math::Opcode::Lookup3d, step.table, step.table->cube));
    }
};

template const StepDefinition& listed<StepDefinition, LutStep>();

} // namespace texel::detail
