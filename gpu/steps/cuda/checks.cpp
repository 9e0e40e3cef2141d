#include "steps/cuda/checks.h"

#include <algorithm>
#include <array>
#include <map>
#include <regex>
#include <set>
#include <sstream>

namespace texel::detail {

namespace {

/// A finding is one of these, and the line in its higher bits.
enum class Mistake {
    Global = 1,
    Shared,
    Constant,
    Local,
    Alignment,
    Surface,
    SurfaceAlignment,
    Assertion,
    Trap
};
constexpr int mistakeBits = 4;

bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Of "ld.global.v4.f32", say.
int bytesMovedBy(const std::string& opcode) {
    static const std::regex type(R"(\.[bsuf](8|16|32|64|128)(x2)?(\.|$))");
    std::smatch found;
    const int one =
        std::regex_search(opcode, found, type) ? std::stoi(found[1]) / (found[2].matched ? 4 : 8) : 1;
    return one * (mentions(opcode, ".v2")   ? 2
                  : mentions(opcode, ".v4") ? 4
                  : mentions(opcode, ".v8") ? 8
                                            : 1);
}

class CheckWriter {
public:
    CheckWriter(const std::string& ptx, const std::string& name)
        : ptx_(ptx), usesHeap_(mentions(ptx, ") malloc")) {
        if (const std::size_t at = ptx.find(name + '"', ptx.find("\t.file")); at != std::string::npos)
            ownFile_ = std::stoi(ptx.substr(ptx.rfind(".file", at) + 5, 8));
        // Only the debugger's tables follow the code.
        const std::size_t last = std::min(ptx.find("\t.section"), ptx.size());
        for (std::size_t end = 0; at_ < last; at_ = end + 1) {
            end = std::min(ptx.find('\n', at_), last);
            takeLine(ptx.substr(at_, end - at_));
        }
    }

    std::string text() const { return out_.str(); }

private:
    /// By name: a number of bytes, or the register that holds it.
    using Variables = std::map<std::string, std::string>;

    void takeLine(const std::string& line) {
        if (line.starts_with("\t.loc") && !line.starts_with("\t.local"))
            return notePlace(line);
        if (line.starts_with("\t.file"))
            return;
        noteVariable(line.substr(0, line.find('=')));
        if (mentions(line, ".entry ") || mentions(line, ".func "))
            isInEntry_ = mentions(line, ".entry ");
        if (line.ends_with(':'))
            labels_.insert(line.substr(0, line.size() - 1));
        if (mentions(line, "{ // callseq") &&
            mentions(std::string_view(ptx_).substr(at_, ptx_.find("} // callseq", at_) - at_),
                     "__assertfail"))
            check({}, "mov.pred texelIn, 0;", Mistake::Assertion);

        // Inline assembly may have several statements on a line, and open a scope before one.
        for (std::size_t start = 0; start < line.size();) {
            const std::size_t first = std::min(line.find_first_not_of(" \t{", start), line.size());
            const std::size_t end = std::min(line.find(';', first), line.size() - 1) + 1;
            out_ << line.substr(start, first - start);
            takeStatement(line.substr(first, end - first));
            start = end;
        }
        out_ << '\n';
        if (line == "{") {
            out_ << ".reg .b32 texelTurns; mov.u32 texelTurns, 0;\n";
            outsideFunctions_ = variables_;
        } else if (line == "}") {
            variables_ = outsideFunctions_;
        }
    }

    void notePlace(const std::string& line) {
        for (const std::size_t start : {std::min(line.find("inlined_at"), line.size()), std::size_t{0}}) {
            std::istringstream words(line.substr(start));
            std::string keyword;
            if (int file = 0, number = 0;
                words >> keyword >> file >> number && file == ownFile_ && number > 0)
                line_ = number;
        }
    }

    void noteVariable(const std::string& head) {
        static const std::regex declaration(
            R"(^\s*(?:\.\w+ )?\.(global|shared|const|local) .*\.[bsuf](\d+)\s+([\w$]+)(\[(\d*)\])?)");
        std::smatch found;
        if (!mentions(head, ".align") || !std::regex_search(head, found, declaration) ||
            ptx_.find(found[3]) == ptx_.rfind(found[3]))
            return;
        variables_[found[1]][found[3]] =
            found[4] == "[]"
                ? "%dynamic_smem_size"
                : std::to_string(std::stoi(found[2]) / 8 * (found[5].matched ? std::stoll(found[5]) : 1));
    }

    void takeStatement(const std::string& statement) {
        static const std::regex instruction(
            R"(^(?:@(\S+)\s+)?(ld|ldu|st|atom|red|suld|sust|bra|trap)(\.\S+)?[\s;]\s*([^;]*))");
        if (std::smatch found; statement.size() < 1000 && std::regex_search(statement, found, instruction)) {
            const std::string opcode = found[2].str() + found[3].str();
            if (opcode == "trap")
                check(found[1], "mov.pred texelIn, 0;", Mistake::Trap);
            else if (found[2] == "bra")
                checkLoop(found[4]);
            else if (opcode.starts_with("su"))
                checkSurface(found[1], opcode, found[4]);
            else if (!mentions(opcode, ".param"))
                checkAccess(found[1], opcode, found[4]);
        }
        out_ << statement;
    }

    /// `test` sets texelIn where all is well. A trap would not do, as a thread goes on past one for a moment.
    void check(const std::string& predicate, const std::string& test, Mistake mistake) {
        out_ << "{ .reg .b64 texelAt, texelFrom; .reg .b32 texelA, texelB, texelC; .reg .pred texelIn, "
                "texelToo; "
             << test;
        if (!predicate.empty())
            out_ << (predicate[0] == '!' ? " mov.pred texelToo, " + predicate.substr(1)
                                         : " not.pred texelToo, " + predicate)
                 << "; or.pred texelIn, texelIn, texelToo;";
        const std::uint64_t findingAndStop = std::uint64_t{1} << 32 | line_ << mistakeBits | int(mistake);
        out_ << " ld.const.u64 texelAt, [texelChecks]; @!texelIn st.global.u64 [texelAt], " << findingAndStop
             << "; @!texelIn exit; }\n";
    }

    void checkLoop(const std::string& target) {
        // The alarms are in the host's memory, which is slow to ask.
        if (labels_.contains(target))
            out_ << "{ .reg .b64 texelAt; .reg .b32 texelA; .reg .pred texelIn; add.u32 texelTurns, "
                    "texelTurns, 0x400000; "
                    "setp.eq.u32 texelIn, texelTurns, 0; ld.const.u64 texelAt, [texelChecks]; mov.u32 "
                    "texelA, 0; "
                    "@texelIn ld.volatile.global.u32 texelA, [texelAt+4]; setp.ne.u32 texelIn, texelA, 0; "
                    "@texelIn exit; }\n";
    }

    void checkSurface(const std::string& predicate, const std::string& opcode, const std::string& operands) {
        static const std::regex place(R"(\[[^,]+,\s*\{\s*([^,\s]+)\s*,\s*([^,\s}]+)\s*\}\s*\])");
        std::smatch found;
        if (!std::regex_search(operands, found, place))
            return;
        const std::string x = "mov.b32 texelA, " + found[1].str() + "; ";
        check(predicate, x + isAligned(opcode), Mistake::SurfaceAlignment);
        if (opcode.ends_with(".trap"))
            check(predicate,
                  x +
                      "ld.const.v2.u32 {texelB, texelC}, [texelChecks+8]; setp.lt.u32 texelIn, texelA, "
                      "texelB; mov.b32 texelA, " +
                      found[2].str() + "; setp.lt.and.u32 texelIn, texelA, texelC, texelIn;",
                  Mistake::Surface);
    }

    /// Of the address in texelA.
    static std::string isAligned(const std::string& opcode) {
        return "and.b32 texelB, texelA, " + std::to_string(bytesMovedBy(opcode) - 1) +
               "; setp.eq.u32 texelIn, texelB, 0;";
    }

    void checkAccess(const std::string& predicate, const std::string& opcode, const std::string& operands) {
        static const std::regex address(R"(\[\s*([^\]+\s]+)\s*(?:\+\s*(-?\w+))?\s*\])");
        static const std::map<std::string, Mistake> spaces{{"global", Mistake::Global},
                                                           {"shared", Mistake::Shared},
                                                           {"const", Mistake::Constant},
                                                           {"local", Mistake::Local}};
        const auto named = std::ranges::find_if(
            spaces, [&](const auto& each) { return mentions(opcode, '.' + each.first); });
        const auto& [space, mistake] = named != spaces.end() ? *named : *spaces.find("global");
        std::smatch found;
        if (!std::regex_search(operands, found, address) || mentions(opcode, "::cluster"))
            return;
        const std::string base = found[1];
        const std::int64_t offset = found[2].matched ? std::stoll(found[2], nullptr, 0) : 0;
        const Variables& known = variables_[space];
        const auto own = known.find(base);
        if (own != known.end() && own->second[0] != '%' && offset >= 0 && offset < std::stoll(own->second))
            return;
        // Inline assembly may name a register of any width.
        if (own == known.end() && !base.starts_with("%r") && base != "%SP" && base != "%SPL" &&
            std::isdigit(base[0]) == 0)
            return;

        const bool isNarrow = base.starts_with("%r") && !base.starts_with("%rd");
        const std::string start = (isNarrow ? "cvt.u64.u32 texelAt, " : "mov.u64 texelAt, ") + base +
                                  "; add.s64 texelAt, texelAt, " + std::to_string(offset) +
                                  "; cvt.u32.u64 texelA, texelAt; ";
        // The heap has no known bounds, and a function does not see its callers' arrays.
        if (mistake == Mistake::Global ? !usesHeap_ : isInEntry_ || mistake == Mistake::Constant)
            check(predicate,
                  start + (mistake == Mistake::Global ? isInGlobal(known, named == spaces.end())
                                                      : isInSmall(known)),
                  mistake);
        if (bytesMovedBy(opcode) > 1)
            check(predicate, start + isAligned(opcode), Mistake::Alignment);
    }

    static std::string isInGlobal(const Variables& variables, bool isGeneric) {
        std::ostringstream test;
        test << "mov.pred texelIn, 0;";
        for (const char* space : {"shared", "local", "const", "param"})
            if (isGeneric)
                test << " isspacep." << space << " texelToo, texelAt; or.pred texelIn, texelIn, texelToo;";
        for (const auto& [name, size] : variables)
            test << " mov.u64 texelFrom, " << name
                 << "; sub.s64 texelFrom, texelAt, texelFrom; setp.lt.or.u64 texelIn, texelFrom, " << size
                 << ", texelIn;";
        return test.str();
    }

    /// The other spaces have addresses of 32 bits.
    static std::string isInSmall(const Variables& variables) {
        std::ostringstream test;
        test << "mov.pred texelIn, 0;";
        for (const auto& [name, size] : variables)
            test << " mov.u32 texelB, " << name << "; sub.s32 texelB, texelA, texelB; mov.u32 texelC, "
                 << size << "; setp.lt.or.u32 texelIn, texelB, texelC, texelIn;";
        return test.str();
    }

    const std::string& ptx_;
    const bool usesHeap_;
    int ownFile_ = 0;
    std::size_t at_ = 0;
    int line_ = 0;
    bool isInEntry_ = false;
    /// By space.
    std::map<std::string, Variables> variables_;
    std::map<std::string, Variables> outsideFunctions_;
    std::set<std::string> labels_;
    std::ostringstream out_;
};

} // namespace

std::string withChecks(const std::string& ptx, const std::string& name) {
    return CheckWriter(ptx, name).text();
}

std::string describeFinding(std::uint32_t finding) {
    constexpr std::array causes{"it read or wrote out of bounds, through a pointer or a __device__ array",
                                "it read or wrote out of bounds, in shared memory",
                                "it read out of bounds, in constant memory",
                                "it read or wrote out of bounds, in an array of its own",
                                "it read or wrote at an address that is no multiple of the value's size",
                                "it read or wrote out of bounds, past the edge of the result; the grid is "
                                "whole blocks, so some threads lie outside",
                                "a surface takes x in bytes, as x * sizeof(float4)",
                                "an assertion failed",
                                "it called __trap"};
    const std::uint32_t line = finding >> mistakeBits;
    return (line > 0 ? "line " + std::to_string(line) + ": " : "") +
           causes.at(finding % (1 << mistakeBits) - 1);
}

} // namespace texel::detail
