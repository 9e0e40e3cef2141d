#pragma once

#include "texel/error.h"
#include <array>
#include <string>
#include <string_view>

namespace texel {

/// what() names the column too.
class FormulaError : public Error {
public:
    FormulaError(int at, const std::string& cause)
        : Error("column " + std::to_string(at) + ": " + cause), column(at) {}
    /// From 1; one past the end where something is missing there.
    int column;
};

struct FormulaNeeds {
    /// p1 to p4.
    std::array<bool, 4> sliders{};
    bool secondImage = false;
};

/// Throws a FormulaError for text that is no formula.
FormulaNeeds needsOfFormula(std::string_view text);

} // namespace texel
