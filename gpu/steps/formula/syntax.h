#pragma once

#include "steps/formula/machine.h"
#include "texel/formula.h"
#include <vector>

namespace texel::detail {

/// An operation on earlier nodes; or with none, the instruction that loads a value.
struct FormulaNode {
    math::FormulaInstruction instruction;
    std::vector<int> arguments;
};

/// Stands for the channel that is being computed.
constexpr int ownChannel = -1;

struct FormulaTree {
    std::vector<FormulaNode> nodes;
    /// One for each expression.
    std::vector<int> roots;
    FormulaNeeds needs;
    int reach = 0;
};

/// Throws a FormulaError.
FormulaTree parseFormula(std::string_view text);

} // namespace texel::detail
