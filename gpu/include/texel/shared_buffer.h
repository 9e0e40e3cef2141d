#pragma once

#include "texel/engine.h"
#include <array>
#include <cstddef>
#include <memory>
#include <optional>

namespace texel {

/// A GPU's UUID, which is the same in every process.
using DeviceId = std::array<char, 16>;

/// Empty for the CPU.
std::optional<DeviceId> deviceIdOf(const Engine& engine);

/// GPU memory that another process can open by CUDA IPC, and fill.
struct SharedBuffer {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
    /// A cudaIpcMemHandle_t.
    std::array<char, 64> handle{};
    int device = 0;
};

/// Throws a DeviceError, also for an engine that is no GPU.
SharedBuffer makeSharedBuffer(const Engine& engine, std::size_t bytes);

} // namespace texel
