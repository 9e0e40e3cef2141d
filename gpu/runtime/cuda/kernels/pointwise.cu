#include "runtime/cuda/kernels/curve.cuh"
#include "runtime/cuda/pointwise_kernel.h"

namespace texel::cuda {
namespace {

using math::Opcode;

constexpr int blockWidth = 16;
constexpr int blockHeight = 16;
/// A thread runs each instruction on this many pixels of a column, which spreads the cost of choosing it.
constexpr int pixelsPerThread = 4;
constexpr int tileHeight = blockHeight * pixelsPerThread;
constexpr int tilesPerBlock = 8;

/// Out of line, as table curves are rare and the code for them is long.
__device__ __noinline__ Rgba throughTables(const Curve& curve, Rgba p, bool encode) {
    if (encode)
        return {toEncoded(curve, 0, p.r), toEncoded(curve, 1, p.g), toEncoded(curve, 2, p.b), p.a};
    return {toLinear(curve, 0, p.r), toLinear(curve, 1, p.g), toLinear(curve, 2, p.b), p.a};
}

__device__ __forceinline__ Rgba encodeColor(const Program& program, Rgba p) {
    const LevelFormula& f = program.inverse;
    const auto encoded = [&](float value) {
        const float light = fabsf(value);
        return copysignf(light < f.knee ? light * f.slope : f.scale * __powf(light, f.exponent) + f.offset,
                         value);
    };
    return program.curve.tables[0] ? throughTables(program.curve, p, true)
                                   : Rgba{encoded(p.r), encoded(p.g), encoded(p.b), p.a};
}

__device__ __forceinline__ Rgba decodeColor(const Curve& curve, Rgba p) {
    return curve.tables[0] ? throughTables(curve, p, false)
                           : Rgba{formulaToLinear(curve, p.r), formulaToLinear(curve, p.g),
                                  formulaToLinear(curve, p.b), p.a};
}

__device__ __noinline__ Rgba readOperand(const Program& program, const OperandSource& operand, int x, int y) {
    Rgba p = decodeColor(operand.source.curve, fetchStored(operand.source, x, y));
    p = operand.source.straight ? math::premultiply(p) : p;
    p = operand.changesPrimaries ? operand.matrix(p) : p;
    return operand.encodes ? math::premultiply(encodeColor(program, math::unpremultiply(p))) : p;
}

/// Scattered reads cost a texture unit ten times what they cost shared memory, so a block copies the
/// curves there first.
extern __shared__ float stagedCurves[];

template <Depth D, bool IsData>
__device__ __forceinline__ void runTile(const Reader<D>& reader, const KernelOutput& target,
                                        const Program& program, int top) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const float u = float(x) + 0.5F;
    const auto v = [&](int i) { return float(top) + (0.5F + i * blockHeight); };
    // Only floats are premultiplied.
    const bool keepsLight = D == Depth::F32 && program.keepsLight;
    Texel<D> texels[pixelsPerThread];
    Rgba pixels[pixelsPerThread];
    const auto each = [&](auto function) {
#pragma unroll
        for (int i = 0; i < pixelsPerThread; ++i)
            pixels[i] = function(pixels[i], i);
    };
    const auto eachColor = [&](auto function) {
        if constexpr (IsData)
            each([&](Rgba p, int i) {
                return math::onData(p, [&](Rgba color) { return function(color, i); });
            });
        else
            each(function);
    };
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i)
        texels[i] = reader.fetch(u, v(i));
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i)
        pixels[i] = reader.decode(texels[i]);

    for (int index = 0; index < program.length; ++index) {
        const DeviceInstruction& instruction = program.instructions[index];
        const cudaTextureObject_t table = instruction.tables[0];
        const auto color = [table](int i) {
            const auto entry = tex1Dfetch<float4>(table, i);
            return Rgba{entry.x, entry.y, entry.z, 0};
        };
        switch (instruction.opcode) {
        case Opcode::Gain:
            eachColor([&](Rgba p, int) { return math::gain(p, instruction.a, instruction.b, keepsLight); });
            break;
        case Opcode::ToneMap:
            eachColor([&](Rgba p, int) { return math::toneMap(p, instruction.a, keepsLight); });
            break;
        case Opcode::Matrix:
            each([&](Rgba p, int) {
                return math::transform(p, instruction.coefficients.matrix, keepsLight || IsData);
            });
            break;
        case Opcode::Levels:
            eachColor([&](Rgba p, int) { return instruction.coefficients.levels(p); });
            break;
        case Opcode::Threshold:
            eachColor([&](Rgba p, int) { return math::threshold(p, instruction.a, instruction.b); });
            break;
        case Opcode::Window:
            eachColor([&, across = tex1D<float>(table, u)](Rgba p, int i) {
                return math::scaleColor(p, across * tex1D<float>(instruction.tables[1], v(i)));
            });
            break;
        case Opcode::ToEncoded:
            eachColor([&](Rgba p, int) { return math::toStraight(p, keepsLight); });
            if (instruction.a != 0)
                eachColor([&](Rgba p, int) { return encodeColor(program, p); });
            break;
        case Opcode::ToWorking:
            if (instruction.a != 0)
                eachColor([&](Rgba p, int) { return decodeColor(program.curve, p); });
            eachColor([&](Rgba p, int) { return keepsLight ? math::fromStraight(p) : math::premultiply(p); });
            break;
        case Opcode::Curve:
            if (instruction.stagedAt >= 0) {
                eachColor([&](Rgba p, int) {
                    const auto curved = [&](float value) {
                        const float position = __saturatef(value) * instruction.coefficients.domain.last;
                        const float biased = __fadd_rd(position, roundingBias);
                        const float* below =
                            stagedCurves + instruction.stagedAt + (__float_as_int(biased) & 0xffff);
                        return below[0] + (below[1] - below[0]) * (position - (biased - roundingBias));
                    };
                    return Rgba{curved(p.r), curved(p.g), curved(p.b), p.a};
                });
                break;
            }
            // The table is so fine that the texture unit's 8-bit weights are ample between its samples.
            eachColor([&](Rgba p, int) {
                const auto curved = [&](float value) {
                    return tex1D<float>(table,
                                        __saturatef(value) * instruction.coefficients.domain.last + 0.5F);
                };
                return Rgba{curved(p.r), curved(p.g), curved(p.b), p.a};
            });
            break;
        case Opcode::Lookup1d:
            eachColor([&](Rgba p, int) { return math::lookUp1d(p, instruction.coefficients.domain, color); });
            break;
        case Opcode::Lookup3d:
            each([&](Rgba p, int) { return math::lookUp3d(p, instruction.coefficients.domain, color); });
            break;
        case Opcode::Add:
        case Opcode::Difference:
        case Opcode::Mix: {
            const OperandSource& operand = program.operands[instruction.operand];
            const auto combined = [&](Rgba p, Rgba q) {
                return IsData ? math::combineData(instruction.opcode, p, q, instruction.a, instruction.b)
                              : math::combine(instruction.opcode, p, q, instruction.a, instruction.b);
            };
            if (operand.isLikeSource)
                each([&](Rgba p, int i) {
                    return combined(p, reader.decode(tex2D<Texel<D>>(operand.source.texture, u, v(i))));
                });
            else
                each([&](Rgba p, int i) {
                    return combined(p, readOperand(program, operand, x, top + i * blockHeight));
                });
        }
        }
    }
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i)
        if (const int y = top + i * blockHeight; x < target.size.width && y < target.size.height)
            write(target, x, y, pixels[i]);
}

template <Depth D, bool IsData>
__global__ void __launch_bounds__(blockWidth* blockHeight, 4)
    pointwise(const __grid_constant__ KernelInput source, const __grid_constant__ KernelOutput target,
              const __grid_constant__ Program program) {
    const int thread = threadIdx.y * blockWidth + threadIdx.x;
    const Reader<D> reader(source, thread, blockWidth * blockHeight);
    for (int index = 0; index < program.length; ++index) {
        const DeviceInstruction& instruction = program.instructions[index];
        // One past the end too, for the last sample to lean on.
        for (int i = thread; instruction.stagedAt >= 0 && i <= int(instruction.coefficients.domain.last) + 1;
             i += blockWidth * blockHeight)
            stagedCurves[instruction.stagedAt + i] = tex1D<float>(instruction.tables[0], float(i) + 0.5F);
    }
    __syncthreads();
    const int end = min((blockIdx.y + 1) * tilesPerBlock * tileHeight, target.size.height);
#pragma unroll 1
    for (int top = blockIdx.y * tilesPerBlock * tileHeight; top < end; top += tileHeight)
        runTile<D, IsData>(reader, target, program, top + threadIdx.y);
}

} // namespace

void launchPointwise(const KernelInput& source, const KernelOutput& target, const Program& program,
                     cudaStream_t stream) {
    const dim3 grid = gridFor(target.size, blockWidth, tilesPerBlock * tileHeight);
    launchFor(source.depth, [&](auto depth) {
        // Data that is not floats has been converted.
        const auto kernel = program.isData ? pointwise<Depth::F32, true> : pointwise<depth.value, false>;
        kernel<<<grid, dim3(blockWidth, blockHeight), program.stagedFloats * sizeof(float), stream>>>(
            source, target, program);
    });
}

} // namespace texel::cuda
