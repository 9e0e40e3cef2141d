#include "base/machine.h"

#include "texel/memory.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <limits>
#include <thread>
#include <vector>

namespace texel {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// In a file whose lines start with a name, and some go on with a number.
std::size_t sumOf(const fs::path& path, std::initializer_list<std::string_view> names) {
    std::ifstream file(path);
    std::size_t sum = 0;
    for (std::string name, rest; file >> name && std::getline(file, rest);)
        sum += std::ranges::count(names, name) > 0 ? std::strtoull(rest.c_str(), nullptr, 10) : 0;
    return sum;
}

/// The folders of the process's group and of those above it, all of whose limits hold.
std::vector<fs::path> groupsOf(const fs::path& root, const std::string& controller) {
    std::vector<fs::path> groups;
    std::ifstream file(root / "proc/self/cgroup");
    for (std::string id, controllers, path;
         std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
        const bool isVersion2 = controllers.empty();
        if (!isVersion2 && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
            continue;
        groups.push_back(root / "sys/fs/cgroup" / (isVersion2 ? "" : controller));
        for (const fs::path& part : fs::path(path).relative_path())
            groups.push_back(groups.back() / part);
    }
    return groups;
}

/// The kernel would rather drop cached files than end the program, so those count as free.
std::size_t roomInGroup(const fs::path& group) {
    std::size_t limit = 0;
    std::size_t used = 0;
    const auto reads = [&](const char* limitFile, const char* usedFile) {
        return std::ifstream(group / limitFile) >> limit && std::ifstream(group / usedFile) >> used;
    };
    std::size_t cached = 0;
    if (reads("memory.max", "memory.current"))
        cached = sumOf(group / "memory.stat", {"active_file", "inactive_file"});
    else if (reads("memory.limit_in_bytes", "memory.usage_in_bytes"))
        cached = sumOf(group / "memory.stat", {"total_active_file", "total_inactive_file"});
    else
        return unlimited;
    return limit - std::min(limit, used - std::min(used, cached));
}

int quotaOf(const fs::path& group) {
    double time = 0;
    double period = 0;
    const bool isSet = std::ifstream(group / "cpu.max") >> time >> period ||
                       (std::ifstream(group / "cpu.cfs_quota_us") >> time &&
                        std::ifstream(group / "cpu.cfs_period_us") >> period);
    return isSet && time > 0 && period > 0 ? int(std::ceil(time / period)) : INT_MAX;
}

std::size_t capOn(decltype(RLIMIT_AS) resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : unlimited;
}

std::size_t roomUnderCap(decltype(RLIMIT_AS) resource, std::string_view counter) {
    const std::size_t cap = capOn(resource);
    return cap == unlimited ? cap : cap - std::min(cap, sumOf("/proc/self/status", {counter}) << 10);
}

} // namespace

std::size_t detail::availableMemoryUnder(const fs::path& root) {
    const std::size_t kilobytes = sumOf(root / "proc/meminfo", {"MemAvailable:", "SwapFree:"});
    std::size_t room = kilobytes > 0 ? kilobytes << 10 : unlimited / 2;
    for (const fs::path& group : groupsOf(root, "memory"))
        room = std::min(room, roomInGroup(group));
    return room;
}

int detail::cpuQuotaUnder(const fs::path& root) {
    int quota = INT_MAX;
    for (const fs::path& group : groupsOf(root, "cpu"))
        quota = std::min(quota, quotaOf(group));
    return quota;
}

std::size_t availableMemory() {
    return std::min({detail::availableMemoryUnder("/"), roomUnderCap(RLIMIT_AS, "VmSize:"),
                     roomUnderCap(RLIMIT_DATA, "VmData:")});
}

bool addressSpaceIsCapped() {
    return std::min(capOn(RLIMIT_AS), capOn(RLIMIT_DATA)) != unlimited;
}

int usableCores() {
    static const int cores = [] {
        cpu_set_t allowed;
        const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : int(std::thread::hardware_concurrency());
        return std::max(1, std::min(count, detail::cpuQuotaUnder("/")));
    }();
    return cores;
}

} // namespace texel
