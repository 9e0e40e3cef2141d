#include "plan/pixel_program.h"

#include "plan/backend.h"
#include "plan/step_definition.h"

namespace texel::detail {

using math::Opcode;

void ProgramBuilder::addOnEncoded(const Instruction& instruction) {
    const float usesCurve = workingIsEncoded ? 0 : 1;
    // Tables that follow each other share one trip to encoded colour and back.
    if (!program.empty() && program.back().opcode == Opcode::ToWorking)
        program.pop_back();
    else
        add({Opcode::ToEncoded, usesCurve});
    add(instruction);
    add({Opcode::ToWorking, usesCurve});
}

void ProgramBuilder::addMatrix(const Matrix3& matrix) {
    add({.opcode = Opcode::Matrix, .coefficients = {.matrix = toColorMatrix(matrix)}});
}

void ProgramBuilder::addChangeOfLight(Light to) {
    add({Opcode::ToEncoded, to == Light::Encoded ? 1.0F : 0});
    add({Opcode::ToWorking, to == Light::Linear ? 1.0F : 0});
}

std::vector<Instruction> compile(const Pointwise& pointwise, Size size) {
    ProgramBuilder builder(pointwise, size);
    if (pointwise.encodesFirst)
        builder.addChangeOfLight(Light::Encoded);
    if (const auto& weights = pointwise.mix)
        builder.addWithOperand(Opcode::Mix, (*weights)[0], (*weights)[1]);
    for (const Step& step : pointwise.steps)
        dynamic_cast<const PerPixelStep&>(definitionOf(step.kind)).compile(step, builder);
    return std::move(builder.program);
}

} // namespace texel::detail
