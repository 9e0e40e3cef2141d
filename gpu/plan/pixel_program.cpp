#include "plan/pixel_program.h"

#include "base/recent_cache.h"

#include <cmath>

namespace texel::detail {
namespace {

using math::Opcode;

Table curveTable(const std::vector<double>& points) {
    static RecentCache<std::vector<double>, std::vector<float>> cache(16);
    return {cache.get(points, [&] {
        // Every 8-bit level is on a sample; and under a steep curve, every 16-bit one.
        bool isSteep = false;
        for (std::size_t i = 2; i < points.size(); i += 2)
            isSteep |= std::abs(points[i + 1] - points[i - 1]) > 2 * (points[i] - points[i - 2]) ||
                       points[i] - points[i - 2] < 0.02;
        return sampleCurve(points, isSteep ? 65536 : 255 * 8 + 1);
    })};
}

/// The first `count` weights along an axis on which the image lies at `image`.
Table windowTable(double sigma, int count, Span image) {
    static RecentCache<std::tuple<double, int, int, int>, std::vector<float>> cache(16);
    return {cache.get({sigma, count, image.first, image.count}, [&] {
        std::vector<float> weights(count);
        for (int i = 0; i < count; ++i)
            weights[i] =
                float(std::exp(-std::pow(((i - image.first + 0.5) / image.count - 0.5) / sigma, 2) / 2));
        return weights;
    })};
}

Instruction lookup(Opcode opcode, const std::shared_ptr<const ColorTable>& owner,
                   const ColorTable::Part& part) {
    Instruction instruction{opcode};
    instruction.tables[0] = {{owner, &part.entries}, 4};
    const auto scale = [&](int c) { return float(1 / (part.high[c] - part.low[c])); };
    const auto offset = [&](int c) { return float(-part.low[c] / (part.high[c] - part.low[c])); };
    instruction.domain = {
        {scale(0), scale(1), scale(2)}, {offset(0), offset(1), offset(2)}, float(part.size - 1)};
    return instruction;
}

} // namespace

std::vector<Instruction> compile(const Pointwise& pointwise, Size size) {
    std::vector<Instruction> program;
    // Tables that follow each other share one trip to encoded colour and back.
    const auto addEncoded = [&](const Instruction& instruction) {
        if (!program.empty() && program.back().opcode == Opcode::ToWorking)
            program.pop_back();
        else
            program.push_back({Opcode::ToEncoded});
        program.insert(program.end(), {instruction, {Opcode::ToWorking}});
    };
    const Rect whole = pointwise.wholeImage.value_or(Rect::of(size));
    int operands = 0;
    for (const Step& step : pointwise.steps) {
        const auto value = [&](int i) { return float(step.values[i]); };
        switch (step.kind) {
        case StepKind::Gain: program.push_back({Opcode::Gain, value(0), value(1)}); break;
        case StepKind::Window:
            program.push_back({Opcode::Window,
                               0,
                               0,
                               {windowTable(step.values[0], size.width, {whole.x, whole.width}),
                                windowTable(step.values[0], size.height, {whole.y, whole.height})}});
            break;
        case StepKind::Curve: {
            const Table table = curveTable(step.values);
            addEncoded({Opcode::Curve, 0, 0, {table}, {{1, 1, 1}, {}, float(table.size() - 1)}});
            break;
        }
        case StepKind::Lut:
            if (step.table->curves.size > 0)
                addEncoded(lookup(Opcode::Lookup1d, step.table, step.table->curves));
            if (step.table->cube.size > 0)
                addEncoded(lookup(Opcode::Lookup3d, step.table, step.table->cube));
            break;
        case StepKind::Add: program.push_back({.opcode = Opcode::Add, .operand = operands++}); break;
        case StepKind::Difference:
            program.push_back({.opcode = Opcode::Difference, .operand = operands++});
            break;
        case StepKind::Blend:
            program.push_back(
                {.opcode = Opcode::Mix, .a = 1 - value(0), .b = value(0), .operand = operands++});
            break;
        case StepKind::Sharpen:
            program.push_back(
                {.opcode = Opcode::Mix, .a = -value(1), .b = 1 + value(1), .operand = operands++});
            break;
        default: break;
        }
    }
    return program;
}

} // namespace texel::detail
