#pragma once

#include "runtime/cuda/views.h"
#include "steps/formula/machine.h"

namespace texel::cuda {

/// Pixels side by side that a thread runs each instruction on, which spreads the cost of choosing it.
constexpr int formulaRun = 2 * groupWidth;
constexpr int formulaWidth = 32;
constexpr int formulaHeight = 16;
constexpr int formulaThreads = formulaWidth / formulaRun * formulaHeight;
constexpr int tilesPerBlock = 4;

struct FormulaImage : KernelInput {
    /// Its curve is not linear.
    bool decodes;
    bool changesPrimaries;
    bool encodes;
    math::ColorMatrix matrix;
    /// As nearly all do, so that they need not go the long way.
    bool holdsBytes;
};

struct Formula {
    const math::FormulaInstruction* instructions;
    int length;
    int results;
    math::FormulaAxis columns;
    math::FormulaAxis rows;
    FormulaImage images[2];
    Curve curve;
    Edge edge;
    /// Of the first image.
    bool hasAlpha;
    bool isData;
    bool keepsLight;
    bool writesUsually;
};

/// A compiled kernel's numbers and sliders. It does not know them, so a slider compiles nothing, and the
/// compiler cannot round them in its own way.
struct FormulaConstants {
    static constexpr int most = 256;
    float at[most];
};

} // namespace texel::cuda
