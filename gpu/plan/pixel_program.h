#pragma once

#include "math/pixel_program.h"
#include "plan/pass.h"

namespace texel::detail {

/// Samples for a texture. They are shared, so that a back end can tell one that it has seen.
struct Table {
    std::shared_ptr<const std::vector<float>> values;
    /// 1, or 4 for colours.
    int channels = 1;

    int size() const { return int(values->size()) / channels; }
    bool operator==(const Table&) const = default;
};

struct Instruction {
    math::Opcode opcode;
    float a = 0;
    float b = 0;
    /// Window uses both: across, then down.
    Table tables[2];
    math::TableDomain domain{};
    /// Counts the pass's operands.
    int operand = -1;
};

/// The longest step is a table with a shaper, and the conversions around the two.
constexpr int mostInstructions = 4 * mostFusedSteps;

std::vector<Instruction> compile(const Pointwise& pointwise, Size size);

} // namespace texel::detail
