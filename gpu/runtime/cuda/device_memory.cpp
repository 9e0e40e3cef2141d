#include "runtime/cuda/device_memory.h"

#include <cstdint>

namespace texel::cuda {

DeviceMemory::DeviceMemory(int device, cudaStream_t workStream, DeviceRoom& room)
    : room_(room), workStream_(workStream) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    check(cudaMemPoolCreate(pool_.out(), &properties));
    std::uint64_t kept = std::uint64_t{256} << 20;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept));
    int waitsForReuse = 0;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolReuseAllowInternalDependencies, &waitsForReuse));
    room.addPool([this] { return releaseIdle(); });
}

bool DeviceMemory::releaseIdle() {
    const std::size_t before = bytes();
    check(cudaStreamSynchronize(workStream_));
    check(cudaMemPoolTrimTo(pool_, 0));
    return bytes() < before;
}

DeviceMemory::Block DeviceMemory::allocateOn(cudaStream_t stream, std::size_t bytes) {
    void* memory = nullptr;
    const auto take = [&] { check(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream)); };
    try {
        take();
    } catch (const DeviceOutOfMemory&) {
        // A failed attempt may leave the pool larger, and releasing that would pass for progress without end.
        releaseIdle();
        room_.insist([&] {
            try {
                take();
            } catch (const DeviceOutOfMemory&) {
                releaseIdle();
                throw;
            }
        });
    }
    return {static_cast<std::byte*>(memory),
            [work = workStream_](std::byte* block) { checkRelease(cudaFreeAsync(block, work)); }};
}

DeviceMemory::Block DeviceMemory::allocate(std::size_t bytes) {
    return allocateOn(workStream_, bytes);
}

DeviceMemory::Block DeviceMemory::upload(std::span<const std::byte> bytes) {
    // The driver queues a copy of so few bytes with its commands. More would wait for the stream.
    constexpr std::size_t mostQueued = 64 << 10;
    cudaStream_t stream = bytes.size() <= mostQueued ? workStream_ : uploadStream_;
    Block block = allocateOn(stream, bytes.size());
    check(cudaMemcpyAsync(block.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream));
    if (stream != workStream_)
        check(cudaStreamSynchronize(stream));
    return block;
}

std::size_t DeviceMemory::bytes() const {
    std::uint64_t reserved = 0;
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved));
    return reserved;
}

} // namespace texel::cuda
