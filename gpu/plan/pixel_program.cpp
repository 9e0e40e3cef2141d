#include "plan/pixel_program.h"

#include "steps/definition.h"

namespace texel::detail {

using math::Opcode;

void ProgramBuilder::addOnEncoded(const Instruction& instruction) {
    // Tables that follow each other share one trip to encoded colour and back.
    if (!program.empty() && program.back().opcode == Opcode::ToWorking)
        program.pop_back();
    else
        add({Opcode::ToEncoded});
    add(instruction);
    add({Opcode::ToWorking});
}

std::vector<Instruction> compile(const Pointwise& pointwise, Size size) {
    ProgramBuilder builder(size, pointwise.wholeImage.value_or(Rect::of(size)));
    if (const auto& weights = pointwise.mix)
        builder.addWithOperand(Opcode::Mix, (*weights)[0], (*weights)[1]);
    for (const Step& step : pointwise.steps)
        dynamic_cast<const PerPixelStep&>(definitionOf(step.kind)).compile(step, builder);
    return std::move(builder.program);
}

} // namespace texel::detail
