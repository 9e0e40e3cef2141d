#pragma once

#include "plan/pass.h"
#include "steps/formula/syntax.h"

namespace texel::detail {

struct FormulaCode {
    FormulaTree tree;
    /// For each channel, the instructions that leave its result in its slot.
    std::array<std::vector<math::FormulaInstruction>, 4> channels;
    /// What the channels up to each need.
    std::array<int, 4> slotCount{};
};

/// Recent texts are remembered. Throws a FormulaError.
std::shared_ptr<const FormulaCode> compileFormula(const std::string& text);

/// A formula with its sliders and sizes put in, for one pass.
struct FormulaProgram {
    FormulaProgram(const Neighbourhood& filter, Size size);

    std::vector<math::FormulaInstruction> instructions;
    int slotCount;
    /// 1, 3 or 4. Alpha is kept if it is not among them.
    int results;
    math::FormulaAxis columns;
    math::FormulaAxis rows;
};

/// Where a step for a small copy keeps the size of the real image.
inline const std::string realSizeKey = "real size";

void formulaOnHost(const Neighbourhood& filter, const host::Job& job);
void formulaOnCuda(const Neighbourhood& filter, cuda::FilterJob& job);

} // namespace texel::detail
