#include "steps/formula/program.h"

#include "base/recent_cache.h"

namespace texel::detail {

namespace {

using enum math::FormulaOp;
using math::FormulaInstruction;

/// Writes the instructions for one channel. The argument that needs the most slots goes first, so that even
/// the longest formula needs few.
class Writer {
public:
    Writer(const FormulaTree& tree, int channel) : nodes_(tree.nodes), channel_(channel) {
        for (const FormulaNode& node : nodes_) {
            const std::vector<int> order = inOrder(node);
            int need = order.size() == 3 ? 3 : 0;
            for (int held = 0; const int argument : order)
                need = std::max(need, needs_[argument] + (asOperand(argument) ? 0 : held++));
            needs_.push_back(need);
        }
        // The slots of later channels' results are still free.
        evaluate(tree.roots[tree.roots.size() == 1 ? 0 : channel], math::firstResultSlot + channel);
        keepIn(math::firstResultSlot + channel);
    }

    std::vector<FormulaInstruction> instructions;
    int slots = 0;

private:
    std::vector<int> inOrder(const FormulaNode& node) const {
        std::vector<int> order = node.arguments;
        std::ranges::stable_sort(order, std::greater(), [&](int argument) { return needs_[argument]; });
        return order;
    }

    /// A Load, for a node whose value needs no computing.
    std::optional<FormulaInstruction> asOperand(int node) const {
        const FormulaInstruction& own = nodes_[node].instruction;
        if (own.op == Fetch && own.image == 0 && own.dx == 0 && own.dy == 0)
            return FormulaInstruction{
                .op = Load, .slot = std::int8_t(own.channel == ownChannel ? channel_ : own.channel)};
        return own.op == Load ? std::optional(own) : std::nullopt;
    }

    FormulaInstruction keepIn(int slot) {
        instructions.push_back({.op = Store, .slot = std::int8_t(slot)});
        slots = std::max(slots, slot + 1);
        return {.op = Load, .slot = std::int8_t(slot)};
    }

    void apply(math::FormulaOp op, FormulaInstruction operand, bool isSwapped = false) {
        operand.op = op;
        operand.isSwapped = isSwapped && op != Add && op != Multiply && op != Min && op != Max;
        instructions.push_back(operand);
    }

    /// Leaves the node's value in the accumulator, using slots from `free` on.
    void evaluate(int index, int free) {
        const FormulaNode& node = nodes_[index];
        if (node.arguments.size() == 2)
            return evaluateTwo(node, free);
        if (node.arguments.size() == 3)
            return evaluateThree(node, free);
        if (!node.arguments.empty())
            evaluate(node.arguments[0], free);
        FormulaInstruction instruction = asOperand(index).value_or(node.instruction);
        if (instruction.op == Fetch && instruction.channel == ownChannel)
            instruction.channel = std::int8_t(channel_);
        if (instruction.op != Load)
            instruction.slot = -1;
        instructions.push_back(instruction);
    }

    void evaluateTwo(const FormulaNode& node, int free) {
        const int left = node.arguments[0];
        const int right = node.arguments[1];
        const bool leftIsOperand = !asOperand(right) && (asOperand(left) || needs_[left] > needs_[right]);
        std::optional<FormulaInstruction> operand = asOperand(leftIsOperand ? left : right);
        if (!operand) {
            evaluate(leftIsOperand ? left : right, free);
            operand = keepIn(free++);
        }
        evaluate(leftIsOperand ? right : left, free);
        apply(node.instruction.op, *operand, leftIsOperand);
    }

    void evaluateThree(const FormulaNode& node, int free) {
        std::array<FormulaInstruction, 3> places{};
        for (const int argument : inOrder(node)) {
            const auto position = std::ranges::find(node.arguments, argument) - node.arguments.begin();
            // The third has no room to be a constant.
            if (const auto operand = asOperand(argument); operand && (position < 2 || operand->slot >= 0)) {
                places[position] = *operand;
            } else {
                evaluate(argument, free);
                places[position] = keepIn(free++);
            }
        }
        instructions.push_back(places[0]);
        places[1].thirdSlot = places[2].slot;
        apply(node.instruction.op, places[1]);
    }

    const std::vector<FormulaNode>& nodes_;
    int channel_;
    /// For each node, about how many slots it takes to compute.
    std::vector<int> needs_;
};

} // namespace

std::shared_ptr<const FormulaCode> compileFormula(const std::string& text) {
    static RecentCache<std::string, FormulaCode> recent(32);
    return recent.get(text, [&] {
        FormulaCode code{parseFormula(text)};
        for (int channel = 0; channel < (code.tree.roots.size() == 3 ? 3 : 4); ++channel) {
            Writer writer(code.tree, channel);
            code.channels[channel] = std::move(writer.instructions);
            code.slotCount[channel] = std::max(writer.slots, channel > 0 ? code.slotCount[channel - 1] : 0);
        }
        return code;
    });
}

FormulaProgram::FormulaProgram(const Neighbourhood& filter, Size size) {
    const Step& step = filter.step;
    const auto code = compileFormula(std::get<std::string>(step.get("expression")));
    const int expressions = int(code->tree.roots.size());
    results = expressions > 1 ? expressions : filter.hasAlpha() ? 3 : filter.lanes;
    slotCount = code->slotCount[results - 1];

    const Rect whole = filter.wholeImage.value_or(Rect::of(size));
    const auto real = step.parameters.find(realSizeKey);
    const std::vector<double> sides = real == step.parameters.end()
                                          ? std::vector<double>{double(whole.width), double(whole.height)}
                                          : std::get<NumberRows>(real->second)[0];
    columns = {whole.x, float(sides[0] / whole.width)};
    rows = {whole.y, float(sides[1] / whole.height)};
    std::vector<double> settings = step.numbers();
    settings.insert(settings.end(), sides.begin(), sides.end());
    for (const auto& channel : std::span(code->channels).first(results))
        instructions.insert(instructions.end(), channel.begin(), channel.end());
    for (FormulaInstruction& instruction : instructions)
        if (instruction.setting > 0)
            instruction.constant = float(settings[instruction.setting - 1]);
}

} // namespace texel::detail
