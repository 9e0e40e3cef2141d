#include "runtime/cuda/device_room.h"

#include "runtime/cuda/check.h"

#include <algorithm>

namespace texel::cuda {
namespace {

std::size_t freeBytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
}

} // namespace

DeviceRoom::DeviceRoom() : budget_(freeBytes() / 3) {}

void DeviceRoom::leaveRoomBeside(std::size_t bytes) {
    constexpr std::size_t forTheDesktop = std::size_t{256} << 20;
    while (freeBytes() < bytes + forTheDesktop && releaseSome()) {
    }
}

bool DeviceRoom::releaseSome() {
    return std::ranges::any_of(pools_, [](const auto& release) { return release(); }) ||
           budget_.releaseOldest();
}

} // namespace texel::cuda
