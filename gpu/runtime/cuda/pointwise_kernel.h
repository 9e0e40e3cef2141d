#pragma once

#include "plan/pixel_program.h"
#include "runtime/cuda/kernels.h"

namespace texel::cuda {

/// detail::Operand on the device.
struct OperandSource {
    KernelInput source;
    /// Stored as the pass's own source is, so that the same reader decodes it.
    bool isLikeSource;
    bool changesPrimaries;
    bool encodes;
    math::ColorMatrix matrix;
};

struct DeviceInstruction {
    math::Opcode opcode;
    int operand;
    float a, b;
    cudaTextureObject_t tables[2];
    math::Coefficients coefficients;
    /// Where a curve lies in shared memory; -1 for one that does not fit.
    int stagedAt = -1;
};

/// Passed by value, which puts the instructions and their coefficients in constant memory.
struct Program {
    DeviceInstruction instructions[detail::mostInstructions];
    int length;
    int stagedFloats;
    OperandSource operands[detail::mostFusedSteps];
    Curve curve;
    /// The inverse of `curve`, where it is a formula, for a white of 1.
    LevelFormula inverse;

    bool isData;
    bool keepsLight;
};

static_assert(sizeof(KernelInput) + sizeof(KernelOutput) + sizeof(Program) <= 4096,
              "before CUDA 12.1, that is all that a kernel's parameters hold");

void launchPointwise(const KernelInput& source, const KernelOutput& target, const Program& program,
                     cudaStream_t stream);

} // namespace texel::cuda
