#pragma once

#include "runtime/jit/helper.h"
#include "steps/formula/arguments.h"
#include "steps/formula/program.h"

namespace texel::detail {

/// A formula's program written out as a kernel for one kind of source and result.
struct FormulaKernel {
    std::string text;
    cuda::FormulaConstants constants;
};

/// Empty for one so long that compiling it would not pay.
std::optional<FormulaKernel> writeKernel(const FormulaProgram& program, const cuda::Band& band,
                                         const cuda::Formula& formula);

/// With the engine's own headers and options.
jit::Compilation compilationOf(const std::string& kernel);

/// False while there is no kernel for it, which leaves the work to the program.
bool runCompiledFormula(const FormulaProgram& program, const cuda::Formula& formula, cuda::FilterJob& job);

} // namespace texel::detail
