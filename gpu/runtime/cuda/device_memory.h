#pragma once

#include "runtime/cuda/device_room.h"
#include "runtime/cuda/handles.h"

#include <span>

namespace texel::cuda {

/// Linear device memory for tables and scratch, from a pool, released in the order of the work stream.
class DeviceMemory {
public:
    using Block = std::shared_ptr<std::byte>;

    DeviceMemory(int device, cudaStream_t workStream, DeviceRoom& room);

    /// Ready for any work launched afterwards. Large uploads have their own stream, so that preparing one
    /// pass does not wait for the pass before.
    Block upload(std::span<const std::byte> bytes);
    /// For the work stream.
    Block allocate(std::size_t bytes);
    std::size_t bytes() const;

private:
    Block allocateOn(cudaStream_t stream, std::size_t bytes);
    bool releaseIdle();

    DeviceRoom& room_;
    cudaStream_t workStream_;
    Stream uploadStream_ = makeStream();
    MemoryPool pool_;
};

} // namespace texel::cuda
