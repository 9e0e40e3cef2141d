#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/kernels/tile.cuh"
#include "steps/formula/program.h"

namespace texel::cuda {

namespace {

using math::FormulaOp;

/// Pixels side by side that a thread runs each instruction on, which spreads the cost of choosing it.
constexpr int formulaRun = 2 * groupWidth;
constexpr int formulaWidth = 32;
constexpr int formulaHeight = 16;
constexpr int formulaThreads = formulaWidth / formulaRun * formulaHeight;
constexpr int tilesPerBlock = 4;

struct FormulaImage {
    KernelInput source;
    bool changesPrimaries;
    bool encodes;
    math::ColorMatrix matrix;
};

struct Formula {
    const math::FormulaInstruction* instructions;
    int length;
    int results;
    math::FormulaAxis columns;
    math::FormulaAxis rows;
    FormulaImage images[2];
    Curve curve;
    bool isData;
    bool keepsLight;
    /// As nearly all are, so that they need not go the long way.
    bool readsBytes;
    bool writesUsually;
};

__device__ __noinline__ Rgba readPixel(const Formula& formula, int which, Edge edge, int x, int y) {
    const FormulaImage& image = formula.images[which];
    const KernelInput& source = image.source;
    x = math::edgeIndex(x, source.size.width, edge);
    y = math::edgeIndex(y, source.size.height, edge);
    if (x < 0 || y < 0)
        return {};
    Rgba p = fetchRaw(source, x, y);
    if (source.curve.tables[0] || source.curve.knee != INFINITY)
        p = {toLinear(source.curve, 0, p.r), toLinear(source.curve, 1, p.g), toLinear(source.curve, 2, p.b),
             p.a};
    p = math::straightForFormula(p, source.straight, source.isData);
    p = image.changesPrimaries ? image.matrix(p) : p;
    if (!image.encodes)
        return p;
    return {toEncodedUnclipped(formula.curve, 0, p.r), toEncodedUnclipped(formula.curve, 1, p.g),
            toEncodedUnclipped(formula.curve, 2, p.b), p.a};
}

__device__ __noinline__ void writePixel(const KernelOutput& target, int x, int y, Rgba p) {
    if (x < target.size.width)
        writeAnyEncoding(target, x, y, p);
}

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

__device__ __forceinline__ void loadOwnPixels(const Band& band, const Formula& formula, const float* light8,
                                              int x, int y) {
    Rgba pixels[formulaRun];
    if (formula.readsBytes) {
        unsigned texels[formulaRun];
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            texels[i] = tex2D<unsigned>(band.source.texture, float(x) + (0.5F + i), float(y) + 0.5F);
#pragma unroll
        for (int i = 0; i < formulaRun; ++i) {
            const unsigned t = texels[i] >> 24 != 0 ? texels[i] : 0;
            pixels[i] = {light8[t & 255], light8[t >> 8 & 255], light8[t >> 16 & 255],
                         band.lanes == 4 ? float(t >> 24) * (1.0F / 255) : 1};
        }
    } else {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            pixels[i] = readPixel(formula, 0, Edge::Clamp, x + i, y);
    }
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
__device__ __forceinline__ void fetch(const Band& band, const Formula& formula,
                                      const math::FormulaInstruction& instruction, Values& a, int x, int y) {
    if (instruction.op == FormulaOp::Fetch)
        a.set([&](int i) {
            return laneOf(
                readPixel(formula, instruction.image, band.edge, x + i + instruction.dx, y + instruction.dy),
                instruction.channel);
        });
    else
        a.set([&](int i) {
            return instruction.op == FormulaOp::Row ? formula.rows(y) : formula.columns(x + i);
        });
}

/// Constants and slots have a copy of the operations each, so that neither moves an operand first.
__device__ __forceinline__ void runProgram(const Band& band, const Formula& formula, int x, int y) {
    const auto* instructions = reinterpret_cast<const uint4*>(formula.instructions);
    Values a{};
    uint4 ahead = __ldg(instructions);
    for (int index = 1; index <= formula.length; ++index) {
        const auto next = math::sameBits<math::FormulaInstruction>(ahead);
        ahead = __ldg(instructions + min(index, formula.length - 1));
        if (next.op == FormulaOp::Store) {
            storeSlot(next.slot, a);
        } else if (next.op >= FormulaOp::Fetch && next.op <= FormulaOp::Row) {
            fetch(band, formula, next, a, x, y);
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

__device__ __forceinline__ void writeResults(const Band& band, const Formula& formula, int x, int y) {
    const auto result = [&](int c) {
        return loadSlot(c < formula.results ? math::firstResultSlot + c : c == 3 ? 3 : math::firstResultSlot);
    };
    const Values channels[]{result(0), result(1), result(2), result(3)};
    Rgba pixels[formulaRun];
#pragma unroll
    for (int i = 0; i < formulaRun; ++i)
        pixels[i] = math::workingOfFormula(
            {channels[0].at[i], channels[1].at[i], channels[2].at[i], channels[3].at[i]}, formula.isData,
            formula.keepsLight);
    if (formula.writesUsually) {
        writeGroup(band.target, x / groupWidth, y, pixels);
        writeGroup(band.target, x / groupWidth + 1, y, pixels + groupWidth);
    } else {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            writePixel(band.target, x + i, y, pixels[i]);
    }
}

__global__ void __launch_bounds__(formulaThreads)
    evaluate(const __grid_constant__ Band band, const __grid_constant__ Formula formula) {
    __shared__ float light8[256];
    for (int level = threadIdx.x; level < 256; level += formulaThreads)
        light8[level] = __ldg(band.source.light8 + level);
    __syncthreads();
    const int y = band.rows.y + blockIdx.y * formulaHeight + threadIdx.x / (formulaWidth / formulaRun);
    const int left = blockIdx.x * tilesPerBlock * formulaWidth;
    const int end = y < band.rows.bottom() ? min(left + tilesPerBlock * formulaWidth, band.rows.right()) : 0;
    for (int x = left + threadIdx.x % (formulaWidth / formulaRun) * formulaRun; x < end; x += formulaWidth) {
        loadOwnPixels(band, formula, light8, x, y);
        runProgram(band, formula, x, y);
        writeResults(band, formula, x, y);
    }
}

} // namespace

} // namespace texel::cuda

void texel::detail::formulaOnCuda(const Neighbourhood& filter, cuda::FilterJob& job) {
    using namespace cuda;
    const FormulaProgram program(filter, job.pass.size);
    Formula formula{job.upload(program.instructions),
                    int(program.instructions.size()),
                    program.results,
                    program.columns,
                    program.rows,
                    {{job.whole.source}},
                    job.curveOf(filter.curve),
                    filter.isData,
                    filter.keepsLight,
                    job.pass.in.suitsGpuKernels() && job.pass.in.depth == Depth::U8,
                    job.pass.out.suitsGpuKernels()};
    if (!job.operands.empty()) {
        const Operand& second = job.pass.operands[0];
        formula.images[1] = {job.operands[0], second.matrix != identityMatrix, second.encodes,
                             toColorMatrix(second.matrix)};
    }
    job.forEachBand(job.whole, 100 + 40.0 * formula.length, [&](const Band& band) {
        evaluate<<<gridFor(band.rows.size(), tilesPerBlock * formulaWidth, formulaHeight), formulaThreads,
                   program.slots * formulaThreads * sizeof(Values), job.stream>>>(band, formula);
    });
}
