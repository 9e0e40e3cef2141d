#include "texel/memory.h"

#include "core/memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>

namespace texel {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// In a file whose lines start with a name and a number.
std::size_t sumOf(const fs::path& path, std::initializer_list<std::string_view> names) {
    std::ifstream file(path);
    std::size_t sum = 0;
    std::size_t value = 0;
    for (std::string name, rest; file >> name >> value && std::getline(file, rest);)
        sum += std::ranges::count(names, name) > 0 ? value : 0;
    return sum;
}

/// The kernel would rather drop cached files than end the program, so those count as free.
std::size_t roomInGroup(const fs::path& group) {
    std::size_t limit = 0;
    std::size_t used = 0;
    if (!(std::ifstream(group / "memory.max") >> limit && std::ifstream(group / "memory.current") >> used))
        return unlimited;
    used -= std::min(used, sumOf(group / "memory.stat", {"active_file", "inactive_file"}));
    return limit - std::min(limit, used);
}

} // namespace

std::size_t detail::availableMemoryUnder(const fs::path& root) {
    const std::size_t kilobytes = sumOf(root / "proc/meminfo", {"MemAvailable:", "SwapFree:"});
    std::size_t room = kilobytes > 0 ? kilobytes << 10 : unlimited;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/"))
            continue;
        fs::path group = root / "sys/fs/cgroup";
        room = std::min(room, roomInGroup(group));
        for (const fs::path& part : fs::path(line.substr(4)))
            room = std::min(room, roomInGroup(group /= part));
    }
    return room;
}

std::size_t availableMemory() {
    return detail::availableMemoryUnder("/");
}

bool addressSpaceIsCapped() {
    return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
        rlimit limit{};
        return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    });
}

} // namespace texel
