#pragma once

#include "runtime/host/instruction_sets.h"
#include "steps/formula/machine.h"
#include <cstddef>

namespace texel::host {

/// The pixels that each instruction works on before the next.
constexpr int formulaRun = 128;

/// One run of a row. Every plane and slot has room for a whole one.
struct FormulaRow {
    /// For both images, each channel at the run's first pixel; rows are `pitch` apart.
    const float* planes[2][4];
    std::ptrdiff_t pitch;
    /// From firstResultSlot on.
    float* slots;
    const float* columns;
    float row;
};

struct FormulaKernels {
    void (*run)(const math::FormulaInstruction* instructions, int count, const FormulaRow& row);
    /// Between pixels and a plane for each channel. There must be room to round `count` up to 8.
    void (*split)(const math::Rgba* pixels, int count, float* const (&planes)[4]);
    void (*join)(const float* const (&planes)[4], int count, math::Rgba* pixels);
    static const FormulaKernels baseline, avx2;
};

} // namespace texel::host
