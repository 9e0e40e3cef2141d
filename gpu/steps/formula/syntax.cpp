#include "steps/formula/syntax.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numbers>
#include <optional>

namespace texel::detail {

namespace {

using enum math::FormulaOp;
using math::FormulaOp;

constexpr int mostCharacters = 4096;
constexpr int mostBrackets = 64;
constexpr int largestOffset = 8;

struct Function {
    FormulaOp op;
    int arguments;
};

/// clamp(x, low, high) is a Min of a Max.
const std::map<std::string_view, Function> functions{
    {"abs", {Abs, 1}}, {"min", {Min, 2}},     {"max", {Max, 2}},     {"clamp", {Min, 3}},
    {"mix", {Mix, 3}}, {"floor", {Floor, 1}}, {"round", {Round, 1}}, {"sqrt", {Sqrt, 1}},
    {"exp", {Exp, 1}}, {"log", {Log, 1}},     {"log2", {Log2, 1}},   {"pow", {Power, 2}},
    {"sin", {Sin, 1}}, {"cos", {Cos, 1}},     {"atan2", {Atan2, 2}}, {"isnan", {IsNan, 1}}};

struct Operator {
    std::string_view sign;
    FormulaOp op;
    int binding;
};

/// A sign comes before any that starts it.
constexpr Operator operators[]{{"||", Or, 1},      {"&&", And, 2},         {"==", Equal, 3},
                               {"!=", Unequal, 3}, {"<=", LessOrEqual, 4}, {">=", GreaterOrEqual, 4},
                               {"<", Less, 4},     {">", Greater, 4},      {"+", Add, 5},
                               {"-", Subtract, 5}, {"*", Multiply, 6},     {"/", Divide, 6},
                               {"%", Modulo, 6}};

constexpr std::array<std::string_view, 6> settings{"p1", "p2", "p3", "p4", "w", "h"};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// Any character past ASCII is an error, so up to the first error a byte is a column.
class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    FormulaTree parse() && {
        if (std::ranges::count_if(text_, [](char c) { return (c & 0xc0) != 0x80; }) > mostCharacters)
            refuse(mostCharacters, "a formula has at most " + std::to_string(mostCharacters) + " characters");
        do {
            if (const int start = next(); tree_.roots.size() == 4)
                refuse(start, "there are at most four expressions: red, green, blue and alpha");
            tree_.roots.push_back(expression());
        } while (take(";") && !isAtEnd());
        if (!isAtEnd())
            expected("an operator");
        if (tree_.roots.size() == 2)
            refuse(at_, "give one expression, or three or four, but not two");
        return std::move(tree_);
    }

private:
    [[noreturn]] static void refuse(int at, const std::string& cause) { throw FormulaError(at + 1, cause); }

    [[noreturn]] void expected(const std::string& what) {
        if (isAtEnd())
            refuse(at_, "expected " + what + ", but the formula ends");
        const char found = text_[at_];
        refuse(at_, "expected " + what + ", not " +
                        (found > ' ' && found <= '~' ? '"' + std::string(1, found) + '"' : "this character"));
    }

    /// Passes over spaces, and gives the place of what follows.
    int next() { return at_ = int(std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size())); }
    bool isAtEnd() { return next() == std::ssize(text_); }
    bool sees(std::string_view sign) { return text_.substr(next()).starts_with(sign); }

    bool take(std::string_view sign) {
        const bool isThere = sees(sign);
        at_ += isThere ? int(sign.size()) : 0;
        return isThere;
    }

    void require(const std::string& sign) {
        if (!take(sign))
            expected('"' + sign + '"');
    }

    int add(const math::FormulaInstruction& instruction, std::vector<int> arguments = {}) {
        tree_.nodes.push_back({instruction, std::move(arguments)});
        return int(tree_.nodes.size()) - 1;
    }

    int constant(float value) { return add({.op = Load, .slot = -1, .constant = value}); }

    std::optional<float> valueOf(int node) const {
        const math::FormulaInstruction& instruction = tree_.nodes[node].instruction;
        return instruction.op == Load && instruction.setting == 0 ? std::optional(instruction.constant)
                                                                  : std::nullopt;
    }

    int power(int base, int exponent) {
        return valueOf(exponent) == 2.0F ? add({Square}, {base}) : add({Power}, {base, exponent});
    }

    int expression() {
        const int condition = binary(1);
        if (!take("?"))
            return condition;
        const int whenTrue = expression();
        require(":");
        return add({Choose}, {condition, whenTrue, expression()});
    }

    int binary(int leastBinding) {
        for (int left = withSign();;) {
            const auto* found =
                std::ranges::find_if(operators, [&](const Operator& each) { return sees(each.sign); });
            if (found == std::end(operators) || found->binding < leastBinding)
                return left;
            take(found->sign);
            left = add({found->op}, {left, binary(found->binding + 1)});
        }
    }

    /// Any run of signs comes to at most two tests and a minus.
    struct Signs {
        bool isNegated = false;
        int nots = 0;
    };

    Signs signs() {
        Signs all;
        while (sees("+") || sees("-") || sees("!")) {
            const char sign = text_[at_++];
            all.isNegated ^= sign == '-' && all.nots == 0;
            all.nots = sign == '!' ? all.nots % 2 + 1 : all.nots;
        }
        return all;
    }

    int applied(Signs signs, int node) {
        for (int i = 0; i < signs.nots; ++i)
            node = add({Not}, {node});
        if (!signs.isNegated)
            return node;
        const std::optional<float> value = valueOf(node);
        return value ? constant(-*value) : add({Negate}, {node});
    }

    /// In loops, as thousands of signs or powers would overflow a thread's stack.
    int withSign() {
        std::vector<std::pair<Signs, int>> tower;
        do {
            const Signs before = signs();
            tower.emplace_back(before, primary());
        } while (take("^"));
        int node = applied(tower.back().first, tower.back().second);
        for (tower.pop_back(); !tower.empty(); tower.pop_back())
            node = applied(tower.back().first, power(tower.back().second, node));
        return node;
    }

    int primary() {
        if (sees("("))
            return inBrackets(1, "a bracket")[0];
        const char first = isAtEnd() ? ' ' : text_[at_];
        if (isDigit(first) || first == '.')
            return number();
        if (!isLetter(first))
            expected("a value");
        const int start = at_;
        while (at_ < std::ssize(text_) && (isLetter(text_[at_]) || isDigit(text_[at_])))
            ++at_;
        return named(text_.substr(start, at_ - start), start);
    }

    int number() {
        float value = 0;
        const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
        if (error != std::errc())
            refuse(at_, error == std::errc::result_out_of_range ? "the number does not fit in a float"
                                                                : "this is no number");
        at_ = int(end - text_.data());
        return constant(value);
    }

    std::vector<int> inBrackets(int count, const std::string& owner, std::vector<int>* starts = nullptr) {
        if (++depth_ > mostBrackets)
            refuse(next(), "a formula has at most " + std::to_string(mostBrackets) + " levels of brackets");
        require("(");
        std::vector<int> arguments;
        for (int i = 1; i <= count; ++i) {
            if (starts)
                starts->push_back(next());
            arguments.push_back(expression());
            if (sees(i < count ? ")" : ","))
                refuse(at_, owner + " takes " + std::to_string(count) +
                                (count == 1 ? " value; decimals have a point" : " values"));
            require(i < count ? "," : ")");
        }
        --depth_;
        return arguments;
    }

    int named(std::string_view name, int start) {
        if (const auto function = functions.find(name); function != functions.end()) {
            const std::vector<int> given = inBrackets(function->second.arguments, std::string(name));
            if (name == "clamp")
                return add({Min}, {add({Max}, {given[0], given[1]}), given[2]});
            return name == "pow" ? power(given[0], given[1]) : add({function->second.op}, given);
        }
        if (const auto index = std::ranges::find(settings, name) - settings.begin();
            index < std::ssize(settings)) {
            if (name[0] == 'p')
                tree_.needs.sliders[index] = true;
            return add({.op = Load, .slot = -1, .setting = std::int8_t(index + 1)});
        }
        if (name == "pi")
            return constant(std::numbers::pi_v<float>);
        if (name == "x" || name == "y")
            return add({name == "x" ? Column : Row});
        const auto letter = std::string_view("vrgba").find(name[0]);
        if (letter == std::string_view::npos || !(name.size() == 1 || name.substr(1) == "2"))
            refuse(start, "there is no \"" + std::string(name.substr(0, 32)) + '"');
        return channel(name, int(letter) + ownChannel);
    }

    int channel(std::string_view name, int index) {
        math::FormulaInstruction fetch{
            .op = Fetch, .image = std::int8_t(name.size() - 1), .channel = std::int8_t(index)};
        tree_.needs.secondImage |= fetch.image == 1;
        if (!sees("("))
            return add(fetch);
        std::vector<int> starts;
        const std::vector<int> offsets = inBrackets(2, std::string(name), &starts);
        for (const int i : {0, 1}) {
            const float offset = valueOf(offsets[i]).value_or(NAN);
            if (!(std::abs(offset) <= largestOffset) || offset != std::floor(offset))
                refuse(starts[i], "an offset is a plain whole number from -" + std::to_string(largestOffset) +
                                      " to " + std::to_string(largestOffset));
            (i == 0 ? fetch.dx : fetch.dy) = std::int8_t(offset);
            tree_.reach = std::max(tree_.reach, int(std::abs(offset)));
        }
        return add(fetch);
    }

    std::string_view text_;
    int at_ = 0;
    int depth_ = 0;
    FormulaTree tree_;
};

} // namespace

FormulaTree parseFormula(std::string_view text) {
    return Parser(text).parse();
}

} // namespace texel::detail
