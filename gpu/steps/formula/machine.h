// A formula as a program for one accumulator and a few slots, which both back ends run on many pixels at a
// time.
#pragma once

#include "math/rgba.h"
#include <cmath>
#include <cstdint>

namespace texel::math {

enum class FormulaOp : std::uint8_t {
    // These set the accumulator, or keep it in a slot.
    Load,
    Store,
    Fetch,
    Column,
    Row,
    // Of the accumulator.
    Negate,
    Not,
    Square,
    Abs,
    Floor,
    Round,
    Sqrt,
    Exp,
    Log,
    Log2,
    Sin,
    Cos,
    IsNan,
    // Of it and one operand.
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Atan2,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Unequal,
    And,
    Or,
    // Of it and two.
    Choose,
    Mix
};

/// The pixel's own four channels lie in the first slots, and the results in the next.
constexpr int firstResultSlot = 4;

struct alignas(16) FormulaInstruction {
    FormulaOp op;
    /// The operand comes first, and the accumulator second.
    bool isSwapped;
    /// The operand; -1 for `constant`.
    std::int8_t slot;
    std::int8_t thirdSlot;
    float constant;
    /// From 1, which of p1 to p4, w and h is to be put in `constant` before a run.
    std::int8_t setting;
    /// What Fetch reads.
    std::int8_t image, channel, dx, dy;
};

/// A pass may be a tile, or a small copy, of the image whose places the formula is given.
struct FormulaAxis {
    int first;

    float scale;

    TEXEL_SHARED float operator()(int index) const { return floorf((float(index - first) + 0.5F) * scale); }
};

#ifdef __CUDA_ARCH__
/// Out of line, as these are long and a thread has many copies of each operation.
#define TEXEL_RARE inline __device__ __noinline__
#else
#define TEXEL_RARE TEXEL_SHARED
#endif

TEXEL_RARE float rareOperation(FormulaOp op, float a, float b) {
    return op == FormulaOp::Power ? powf(a, b)
           : op == FormulaOp::Sin ? sinf(a)
           : op == FormulaOp::Cos ? cosf(a)
                                  : atan2f(a, b);
}

/// Correctly rounded, or floor(x / 3) could be one too few.
TEXEL_SHARED float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
    return __fdiv_rn(a, b);
#else
    return a / b;
#endif
}

// A GPU fuses no two of a formula's operations, so that a compiled kernel gives the program's values.
#ifdef __CUDA_ARCH__
TEXEL_SHARED float loneSum(float a, float b) {
    return __fadd_rn(a, b);
}
TEXEL_SHARED float loneProduct(float a, float b) {
    return __fmul_rn(a, b);
}
TEXEL_SHARED float productPlus(float a, float b, float c) {
    return __fmaf_rn(a, b, c);
}
#else
TEXEL_SHARED float loneSum(float a, float b) {
    return a + b;
}
TEXEL_SHARED float loneProduct(float a, float b) {
    return a * b;
}
TEXEL_SHARED float productPlus(float a, float b, float c) {
    return a * b + c;
}
#endif

TEXEL_SHARED float exactRoot(float a) {
#ifdef __CUDA_ARCH__
    return __fsqrt_rn(a);
#else
    return sqrtf(a);
#endif
}

/// Calls `each` with the operation as a function of three floats. The choice is made once for many pixels.
template <typename Each>
TEXEL_SHARED void withOperation(FormulaOp op, Each each) {
    using enum FormulaOp;
// clang-format off
#define TEXEL_GIVES(result) each([]([[maybe_unused]] float a, [[maybe_unused]] float b, [[maybe_unused]] float c) -> float { return result; }); break // NOLINT(bugprone-macro-parentheses)
    switch (op) {
    case Load:           TEXEL_GIVES(b);
    case Negate:         TEXEL_GIVES(-a);
    case Not:            TEXEL_GIVES(a == 0 ? 1 : 0);
    case Square:         TEXEL_GIVES(loneProduct(a, a));
    case Abs:            TEXEL_GIVES(fabsf(a));
    case Floor:          TEXEL_GIVES(floorf(a));
    case Round:          TEXEL_GIVES(roundf(a));
    case Sqrt:           TEXEL_GIVES(exactRoot(a));
    case Exp:            TEXEL_GIVES(expf(a));
    case Log:            TEXEL_GIVES(logf(a));
    case Log2:           TEXEL_GIVES(log2f(a));
    case Sin:            TEXEL_GIVES(rareOperation(Sin, a, 0));
    case Cos:            TEXEL_GIVES(rareOperation(Cos, a, 0));
    case IsNan:          TEXEL_GIVES(fabsf(a) <= INFINITY ? 0 : 1);
    case Add:            TEXEL_GIVES(loneSum(a, b));
    case Subtract:       TEXEL_GIVES(loneSum(a, -b));
    case Multiply:       TEXEL_GIVES(loneProduct(a, b));
    case Divide:         TEXEL_GIVES(quotient(a, b));
    case Modulo:         TEXEL_GIVES(productPlus(-b, floorf(quotient(a, b)), a));
    case Power:          TEXEL_GIVES(rareOperation(Power, a, b));
    case Min:            TEXEL_GIVES(a >= b || !(fabsf(a) <= INFINITY) ? b : a);
    case Max:            TEXEL_GIVES(a <= b || !(fabsf(a) <= INFINITY) ? b : a);
    case Atan2:          TEXEL_GIVES(rareOperation(Atan2, a, b));
    case Less:           TEXEL_GIVES(a < b ? 1 : 0);
    case LessOrEqual:    TEXEL_GIVES(a <= b ? 1 : 0);
    case Greater:        TEXEL_GIVES(a > b ? 1 : 0);
    case GreaterOrEqual: TEXEL_GIVES(a >= b ? 1 : 0);
    case Equal:          TEXEL_GIVES(a == b ? 1 : 0);
    case Unequal:        TEXEL_GIVES(a != b ? 1 : 0);
    case And:            TEXEL_GIVES(a != 0 && b != 0 ? 1 : 0);
    case Or:             TEXEL_GIVES(a != 0 || b != 0 ? 1 : 0);
    case Choose:         TEXEL_GIVES(a != 0 ? b : c);
    case Mix:            TEXEL_GIVES(productPlus(b, c, loneProduct(a, loneSum(1, -c))));
    case Store: case Fetch: case Column: case Row: break;
    }
#undef TEXEL_GIVES
    // clang-format on
}

/// What a formula sees of a decoded pixel. Colour under a straight alpha of 0 is hidden from it, as from any
/// step.
TEXEL_SHARED Rgba straightForFormula(Rgba p, bool isStraight, bool isData) {
    if (isData)
        return p;
    if (isStraight)
        return p.a > 0 ? p : Rgba{0, 0, 0, p.a};
    return scaleColor(p, 1 / lightAlpha(p));
}

/// The working pixel for a formula's results.
TEXEL_SHARED Rgba workingOfFormula(Rgba p, bool isData, bool keepsLight) {
    return isData || (keepsLight && p.a <= 0) ? p : premultiply(p);
}

} // namespace texel::math
