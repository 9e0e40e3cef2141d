#pragma once

#include "texel/error.h"
#include "texel/memory.h"

#include <vector>

namespace texel::cuda {

/// Stands behind every allocation on one GPU, and makes its pools and caches give way.
class DeviceRoom {
public:
    /// The device must be current. Caches get a third of what is free now.
    DeviceRoom();

    MemoryBudget& budget() { return budget_; }
    /// `release` frees some of a pool's idle memory, or is false if there is none.
    void addPool(std::function<bool()> release) { pools_.push_back(std::move(release)); }
    /// As far as can be, so that `bytes` more leave some for the desktop.
    void leaveRoomBeside(std::size_t bytes);

    /// False if nothing is left to release.
    bool releaseSome();

    /// Calls `allocate` until it stops throwing DeviceOutOfMemory, or nothing is left to release.
    template <typename Allocate>
    auto insist(Allocate allocate) {
        for (;;) {
            try {
                return allocate();
            } catch (const DeviceOutOfMemory&) {
                if (!releaseSome())
                    throw;
            }
        }
    }

private:
    MemoryBudget budget_;
    std::vector<std::function<bool()>> pools_;
};

} // namespace texel::cuda
