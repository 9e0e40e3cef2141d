#include "plan/pixel_program.h"
#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {
namespace {

using detail::Instruction;
using math::Opcode;

/// Runs a program on a row, an instruction at a time, while the row stays in the cache.
class RowMachine {
public:
    RowMachine(const detail::Pointwise& pointwise, const Job& job)
        : job_(job), curve_(pointwise.curve), isData_(pointwise.isData), keepsLight_(pointwise.keepsLight) {
        for (const detail::Operand& operand : job.pass.operands)
            operandDecoders_.emplace_back(operand.encoding);
    }

    void run(const Instruction& instruction, std::span<Rgba> row, Point at, Rgba* spare) const {
        const auto each = [&](auto function) {
            for (Rgba& pixel : row)
                pixel = function(pixel);
        };
        const auto eachColor = [&](auto function) {
            if (isData_)
                each([&](Rgba p) { return math::onData(p, function); });
            else
                each(function);
        };
        const float* table = instruction.tables[0].values ? instruction.tables[0].values->data() : nullptr;
        const math::Coefficients numbers = instruction.coefficients;
        const auto color = [table](int i) {
            return Rgba{table[4 * i], table[4 * i + 1], table[4 * i + 2], table[4 * i + 3]};
        };
        const float a = instruction.a;
        const float b = instruction.b;
        const bool keepsLight = keepsLight_;
        switch (instruction.opcode) {
        case Opcode::Gain: eachColor([=](Rgba p) { return math::gain(p, a, b, keepsLight); }); break;
        case Opcode::ToneMap: eachColor([=](Rgba p) { return math::toneMap(p, a, keepsLight); }); break;
        case Opcode::Matrix:
            each([=, isReal = keepsLight || isData_](Rgba p) {
                return math::transform(p, numbers.matrix, isReal);
            });
            break;
        case Opcode::Levels: eachColor(numbers.levels); break;
        case Opcode::Threshold: eachColor([=](Rgba p) { return math::threshold(p, a, b); }); break;
        case Opcode::Window:
            each([across = table + at.x, down = (*instruction.tables[1].values)[at.y],
                  isData = isData_](Rgba p) mutable {
                const float weight = *across++ * down;
                return Rgba{p.r * weight, p.g * weight, p.b * weight, isData ? p.a * weight : p.a};
            });
            break;
        case Opcode::ToEncoded:
            eachColor([=](Rgba p) { return math::toStraight(p, keepsLight); });
            if (a != 0)
                applyCurve(curve_, true, row);
            break;
        case Opcode::ToWorking:
            if (a != 0)
                applyCurve(curve_, false, row);
            eachColor([](Rgba p) { return math::fromStraight(p); });
            break;
        case Opcode::Curve:
            eachColor([&](Rgba p) {
                return math::lookUp1d(p, numbers.domain, [table](int i) {
                    return Rgba{table[i], table[i], table[i], 0};
                });
            });
            break;
        case Opcode::Lookup1d:
            eachColor([&](Rgba p) { return math::lookUp1d(p, numbers.domain, color); });
            break;
        case Opcode::Lookup3d: each([&](Rgba p) { return math::lookUp3d(p, numbers.domain, color); }); break;
        case Opcode::Add:
        case Opcode::Difference:
        case Opcode::Mix:
            readOperand(instruction.operand, at, {spare, row.size()});
            each([=, opcode = instruction.opcode, isData = isData_](Rgba p) mutable {
                return isData ? math::combineData(opcode, p, *spare++, a, b)
                              : math::combine(opcode, p, *spare++, a, b);
            });
            break;
        }
    }

private:
    void readOperand(int index, Point at, std::span<Rgba> row) const {
        const detail::Operand& operand = job_.pass.operands[index];
        operandDecoders_[index](hostPlane(*job_.operands[index]).at(at.x, at.y), int(row.size()), row.data());
        if (operand.matrix == identityMatrix && !operand.encodes)
            return;
        const math::ColorMatrix matrix = detail::toColorMatrix(operand.matrix);
        for (Rgba& pixel : row)
            pixel = matrix(pixel);
        if (!operand.encodes)
            return;
        std::ranges::transform(row, row.begin(), [](Rgba p) { return math::unpremultiply(p); });
        applyCurve(curve_, true, row);
        std::ranges::transform(row, row.begin(), [](Rgba p) { return math::premultiply(p); });
    }

    const Job& job_;
    const TransferCurve& curve_;

    bool isData_;
    bool keepsLight_;
    std::vector<RowDecoder> operandDecoders_;
};

} // namespace

void run(const detail::Pointwise& pointwise, const Job& job) {
    const std::vector<Instruction> program = compile(pointwise, job.pass.size);
    const RowMachine machine(pointwise, job);
    const RowDecoder decode(job.pass.in);
    const RowEncoder encode(job.pass.out);
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        const Scratch row(part.width);
        const Scratch spare(part.width);
        for (int y = part.y; y < part.bottom(); ++y) {
            decode(job.source.at(part.x, y), part.width, row.data());
            for (const Instruction& instruction : program)
                machine.run(instruction, {row.data(), std::size_t(part.width)}, {part.x, y}, spare.data());
            encode(row.data(), part.width, job.target.at(part.x, y));
        }
    });
}

} // namespace texel::host
