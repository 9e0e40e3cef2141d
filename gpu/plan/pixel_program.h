#pragma once

#include "math/pixel_program.h"
#include "plan/pass.h"

namespace texel::detail {

/// Samples for a texture. They are shared, so that a back end can tell one that it has seen.
struct Table {
    std::shared_ptr<const std::vector<float>> values;
    /// 1, or 4 for colours.
    int channels = 1;

    int size() const { return int(values->size()) / channels; }
    bool operator==(const Table&) const = default;
};

struct Instruction {
    math::Opcode opcode;
    float a = 0;
    float b = 0;
    /// Window uses both: across, then down.
    Table tables[2];
    math::Coefficients coefficients{};
    /// Counts the pass's operands.
    int operand = -1;
};

/// A table with a shaper takes four, but two in a row share the conversions around them.
constexpr int mostInstructions = 3 * mostFusedSteps;

/// What a per-pixel step adds its instructions to.
class ProgramBuilder {
public:
    ProgramBuilder(const Pointwise& pointwise, Size tile)
        : size(tile), wholeImage(pointwise.wholeImage.value_or(Rect::of(tile))),
          workingIsEncoded(pointwise.workingIsEncoded), isData(pointwise.isData), toSrgb(pointwise.toSrgb) {}

    /// The pass may be only a tile; the image's place is seen from that.
    const Size size;
    const Rect wholeImage;
    const bool workingIsEncoded;
    const bool isData;

    /// The primaries that the pixels have so far.
    Matrix3 toSrgb;
    std::vector<Instruction> program;

    void add(const Instruction& instruction) { program.push_back(instruction); }
    /// One that works on straight, encoded colour.
    void addOnEncoded(const Instruction& instruction);
    void addMatrix(const Matrix3& matrix);
    /// Takes working pixels through the pass's curve, one way or the other.
    void addChangeOfLight(Light to);
    /// One that reads the step's second image.
    void addWithOperand(math::Opcode opcode, float a = 0, float b = 0) {
        add({.opcode = opcode, .a = a, .b = b, .operand = operands_++});
    }

private:
    int operands_ = 0;
};

std::vector<Instruction> compile(const Pointwise& pointwise, Size size);

} // namespace texel::detail
