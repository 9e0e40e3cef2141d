#include "steps/cuda/bounds_guard.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <regex>
#include <sstream>

namespace texel::detail {

namespace {

using VariableSizes = std::map<std::string, std::int64_t>;

/// Of one that is used at all.
void noteVariable(const std::string& line, const std::string& ptx, VariableSizes& sizes) {
    static const std::regex declaration(R"(^(?:\.\w+ )?\.global .*\.[bsuf](\d+) ([\w$]+)(?:\[(\d+)\])?)");
    // An initialiser may be very long.
    const std::string head = line.substr(0, line.find('='));
    if (std::smatch found; head.starts_with('.') && std::regex_search(head, found, declaration) &&
                           ptx.find(found[2]) != ptx.rfind(found[2]))
        sizes[found[2]] = std::stoi(found[1]) / 8 * (found[3].matched ? std::stoll(found[3]) : 1);
}

/// Empty for a statement that needs none.
std::string guardFor(const std::string& statement, const VariableSizes& sizes) {
    static const std::regex access(
        R"(^(?:@(!?)(\S+)\s+)?((?:ld|ldu|st|atom|red)\.\S+)\s[^\[]*\[\s*([^\]+\s]+)\s*(?:\+\s*(-?\w+))?\s*\])");
    static const std::regex checkedSpace(R"(\.(shared|local|const|param))");
    std::smatch found;
    if (statement.find('[') == std::string::npos || statement.size() > 2000 ||
        !std::regex_search(statement, found, access) || std::regex_search(found[3].str(), checkedSpace))
        return {};
    const std::string base = found[4];
    const std::int64_t offset = found[5].matched ? std::stoll(found[5], nullptr, 0) : 0;
    if (const auto own = sizes.find(base); own != sizes.end() && offset >= 0 && offset < own->second)
        return {};

    std::ostringstream guard;
    guard << "{ .reg .b64 texelAt, texelFrom; .reg .pred texelIn, texelToo; mov.u64 texelAt, " << base
          << "; add.s64 texelAt, texelAt, " << offset << "; ";
    // An access that is not made is in bounds.
    if (found[2].matched)
        guard << (found[1].length() > 0 ? "mov" : "not") << ".pred texelIn, " << found[2] << "; ";
    else
        guard << "mov.pred texelIn, 0; ";
    if (found[3].str().find(".global") == std::string::npos)
        for (const char* space : {"shared", "local", "const", "param"})
            guard << "isspacep." << space << " texelToo, texelAt; or.pred texelIn, texelIn, texelToo; ";
    for (const auto& [name, size] : sizes)
        guard << "mov.u64 texelFrom, " << name
              << "; sub.s64 texelFrom, texelAt, texelFrom; setp.lt.or.u64 texelIn, texelFrom, " << size
              << ", texelIn; ";
    // A trap would not do: the thread goes on past one for a moment.
    guard << "@!texelIn st.global.u32 [texelHasStrayed], 1; @!texelIn exit; }\n";
    return guard.str();
}

} // namespace

std::optional<std::string> withBoundsGuards(const std::string& ptx) {
    if (ptx.find(") malloc\n") != std::string::npos)
        return {};
    VariableSizes sizes;
    std::string guarded;
    bool hasGuards = false;
    std::istringstream lines(ptx);
    for (std::string line; std::getline(lines, line); guarded += '\n') {
        noteVariable(line, ptx, sizes);
        // Inline assembly may have several statements on a line, and open a scope before one.
        for (std::size_t start = 0; start < line.size();) {
            const std::size_t first = std::min(line.find_first_not_of(" \t{", start), line.size());
            const std::size_t end = std::min(line.find(';', first), line.size() - 1) + 1;
            const std::string statement = line.substr(first, end - first);
            const std::string guard = guardFor(statement, sizes);
            hasGuards |= !guard.empty();
            guarded.append(line, start, first - start).append(guard).append(statement);
            start = end;
        }
    }
    return hasGuards ? std::optional(guarded) : std::nullopt;
}

} // namespace texel::detail
