#include "runtime/cuda/kernels/tile.cuh"
#include "steps/formula/compiled.h"
#include "steps/formula/pixels.cuh"
#include "steps/formula/program.h"

namespace texel::cuda {

namespace {

using math::FormulaOp;

/// A value for each of a thread's pixels.
struct Values {
    float at[formulaRun];

    template <typename Function>
    __device__ __forceinline__ void set(Function function) {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            at[i] = function(i);
    }
};

/// Slots are numbered when the formula runs, so they cannot be registers. Each thread has its own.
extern __shared__ float4 slots[];

__device__ __forceinline__ Values loadSlot(int slot) {
    const float4 p = slots[2 * slot * formulaThreads + threadIdx.x];
    const float4 q = slots[(2 * slot + 1) * formulaThreads + threadIdx.x];
    return {{p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w}};
}

__device__ __forceinline__ void storeSlot(int slot, const Values& v) {
    slots[2 * slot * formulaThreads + threadIdx.x] = {v.at[0], v.at[1], v.at[2], v.at[3]};
    slots[(2 * slot + 1) * formulaThreads + threadIdx.x] = {v.at[4], v.at[5], v.at[6], v.at[7]};
}

__device__ __forceinline__ void storeOwnPixels(const FormulaPixels& pixels) {
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) {
        Values values;
        values.set([&](int i) { return laneOf(pixels[i], lane); });
        storeSlot(lane, values);
    }
}

/// `operand(i)` is that of pixel i.
template <typename Operand>
__device__ __forceinline__ void apply(const math::FormulaInstruction& instruction, Values& a,
                                      Operand operand) {
    math::withOperation(instruction.op, [&](auto function) {
        // The compiler drops this load from the operations that do not use it.
        const Values c = loadSlot(instruction.thirdSlot);
        a.set([&](int i) { return function(a.at[i], operand(i), c.at[i]); });
    });
}

/// The instructions that take a value from elsewhere than a slot.
__device__ __forceinline__ void fetch(const Formula& formula, const math::FormulaInstruction& instruction,
                                      Values& a, int x, int y) {
    if (instruction.op == FormulaOp::Fetch)
        a.set([&](int i) {
            return laneOf(readPixel(formula.images[instruction.image], formula.curve, formula.edge,
                                    x + i + instruction.dx, y + instruction.dy),
                          instruction.channel);
        });
    else
        a.set([&](int i) {
            return instruction.op == FormulaOp::Row ? formula.rows(y) : formula.columns(x + i);
        });
}

/// Constants and slots have a copy of the operations each, so that neither moves an operand first.
__device__ __forceinline__ void runProgram(const Formula& formula, int x, int y) {
    const auto* instructions = reinterpret_cast<const uint4*>(formula.instructions);
    Values a{};
    uint4 ahead = __ldg(instructions);
    for (int index = 1; index <= formula.length; ++index) {
        const auto next = math::sameBits<math::FormulaInstruction>(ahead);
        ahead = __ldg(instructions + min(index, formula.length - 1));
        if (next.op == FormulaOp::Store) {
            storeSlot(next.slot, a);
        } else if (next.op >= FormulaOp::Fetch && next.op <= FormulaOp::Row) {
            fetch(formula, next, a, x, y);
        } else if (next.slot < 0 && !next.isSwapped) {
            apply(next, a, [&](int) { return next.constant; });
        } else {
            Values b = loadSlot(max(next.slot, 0));
            if (next.isSwapped) {
                const Values first = a;
                a.set([&](int i) { return next.slot < 0 ? next.constant : b.at[i]; });
                b = first;
            }
            apply(next, a, [&](int i) { return b.at[i]; });
        }
    }
}

__device__ __forceinline__ void loadResults(const Formula& formula, FormulaPixels& pixels) {
    const auto result = [&](int c) {
        return loadSlot(c < formula.results ? math::firstResultSlot + c : c == 3 ? 3 : math::firstResultSlot);
    };
    const Values channels[]{result(0), result(1), result(2), result(3)};

#pragma unroll
    for (int i = 0; i < formulaRun; ++i)
        pixels[i] = {channels[0].at[i], channels[1].at[i], channels[2].at[i], channels[3].at[i]};
}

__global__ void __launch_bounds__(formulaThreads)
    evaluate(const __grid_constant__ Band band, const __grid_constant__ Formula formula) {
    evaluateTiles(formula, formula.images[0], band.target, band.rows,
                  [&](FormulaPixels& pixels, int x, int y) {
                      storeOwnPixels(pixels);
                      runProgram(formula, x, y);
                      loadResults(formula, pixels);
                  });
}

} // namespace

} // namespace texel::cuda

void texel::detail::formulaOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    const FormulaProgram program(filter, job.pass.size);
    const auto imageOf = [](const KernelInput& source, const Operand& meaning) -> FormulaImage {
        const Encoding& encoding = meaning.encoding;
        return {source,
                encoding.curve != TransferCurve::linear(),
                meaning.matrix != identityMatrix,
                meaning.encodes,
                toColorMatrix(meaning.matrix),
                encoding.suitsGpuKernels() && encoding.depth == Depth::U8};
    };
    Formula formula{nullptr,
                    int(program.instructions.size()),
                    program.results,
                    program.columns,
                    program.rows,
                    {imageOf(job.whole.source, {.encoding = job.pass.in})},
                    job.curveOf(filter.curve),
                    filter.step.edge,
                    filter.lanes == 4,
                    filter.isData,
                    filter.keepsLight,
                    job.pass.out.suitsGpuKernels()};
    if (!job.operands.empty())
        formula.images[1] = imageOf(job.operands[0], job.pass.operands[0]);
    if (runCompiledFormula(program, formula, job))
        return;

    formula.instructions = job.upload(program.instructions);
    job.forEachBand(job.whole, 100 + 40.0 * formula.length, [&](const Band& band) {
        evaluate<<<gridFor(band.rows.size(), tilesPerBlock * formulaWidth, formulaHeight), formulaThreads,
                   program.slotCount * formulaThreads * sizeof(Values), job.stream>>>(band, formula);
    });
}
