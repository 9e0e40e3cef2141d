#pragma once

#include <filesystem>

// The limits that the /proc and /sys in `root` describe, for control groups of both versions.
namespace texel::detail {

std::size_t availableMemoryUnder(const std::filesystem::path& root);

/// In whole cores, rounded up; INT_MAX without one.
int cpuQuotaUnder(const std::filesystem::path& root);

} // namespace texel::detail
