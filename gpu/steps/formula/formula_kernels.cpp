#include "steps/formula/formula_kernels.h"

#include "runtime/host/vectors.h"

namespace texel::host {

namespace {

using math::FormulaOp;

void runProgram(const math::FormulaInstruction* instructions, int count, const FormulaRow& row) {
    alignas(32) float results[2][formulaRun];
    alignas(32) float constants[formulaRun];
    const auto own = [&](int slot) { return row.slots + (slot - math::firstResultSlot) * formulaRun; };
    const auto at = [&](int slot) -> const float* {
        return slot < math::firstResultSlot ? row.planes[0][slot] : own(slot);
    };
    const auto repeated = [&](float value) {
        for (float& each : constants)
            each = value;
        return constants;
    };
    // The accumulator is wherever its values lie, and a result goes where they do not.
    const float* accumulator = row.columns;
    for (const math::FormulaInstruction* next = instructions; next < instructions + count; ++next) {
        float* const spare = results[accumulator == results[0] ? 1 : 0];
        if (next->op == FormulaOp::Store) {
            __builtin_memmove(own(next->slot), accumulator, sizeof constants);
        } else if (next->op == FormulaOp::Fetch) {
            accumulator = row.planes[next->image][next->channel] + next->dy * row.pitch + next->dx;
        } else if (next->op == FormulaOp::Column) {
            accumulator = row.columns;
        } else if (next->op == FormulaOp::Load && next->slot >= 0) {
            accumulator = at(next->slot);
        } else {
            const bool isRow = next->op == FormulaOp::Row;
            const float* operand =
                next->slot >= 0 ? at(next->slot) : repeated(isRow ? row.row : next->constant);
            const float* a = next->isSwapped ? operand : accumulator;
            const float* b = next->isSwapped ? accumulator : operand;
            const float* c = at(next->thirdSlot);
            math::withOperation(isRow ? FormulaOp::Load : next->op, [=](auto function) {

#pragma omp simd
                for (int i = 0; i < formulaRun; ++i)
                    spare[i] = function(a[i], b[i], c[i]);
            });
            accumulator = spare;
        }
    }
}

void splitPixels(const math::Rgba* pixels, int count, float* const (&planes)[4]) {
    for (int i = 0; i < count; i += lanes) {
        Floats channels[4];
        loadChannels(pixels + i, channels);
        TEXEL_UNROLL for (int c = 0; c < 4; ++c) store(planes[c] + i, channels[c]);
    }
}

void joinPixels(const float* const (&planes)[4], int count, math::Rgba* pixels) {
    for (int i = 0; i < count; i += lanes) {
        Floats channels[4];
        TEXEL_UNROLL for (int c = 0; c < 4; ++c) channels[c] = load<Floats>(planes[c] + i);
        transposePixels(channels);
        TEXEL_UNROLL for (int p = 0; p < lanes; ++p) store(pixels + i + p, pixelOf(channels[p % 4], p / 4));
    }
}

} // namespace

const FormulaKernels FormulaKernels::TEXEL_INSTRUCTION_SET{runProgram, splitPixels, joinPixels};

} // namespace texel::host
