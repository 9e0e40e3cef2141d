#pragma once

#include <filesystem>

namespace texel::detail {

/// availableMemory(), from the /proc and /sys in `root`. Of control groups, only version 2 is read.
std::size_t availableMemoryUnder(const std::filesystem::path& root);

} // namespace texel::detail
