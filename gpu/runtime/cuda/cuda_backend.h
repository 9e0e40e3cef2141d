#pragma once

#include "runtime/cuda/device_tables.h"

namespace texel::cuda {

/// One GPU and what is kept on it. Callers take turns: a turn lasts a few milliseconds.
class CudaBackend : public detail::Backend {
public:
    /// The device must be current.
    CudaBackend(int deviceIndex, const cudaDeviceProp& properties);
    ~CudaBackend() override;

    bool isCuda() const override { return true; }
    std::string deviceName() const override { return name; }
    std::size_t deviceBytes() const override { return arrays.bytes() + memory.bytes(); }
    Size largestPlane() const override { return arrays.largest(); }
    MemoryBudget& budget() override { return room.budget(); }
    std::unique_ptr<detail::Queue> begin(std::stop_token stop) override;

    const int device;
    const std::string name;
    std::mutex turn;
    Stream stream = makeStream();
    DeviceRoom room;
    ArrayPool arrays;
    DeviceMemory memory;
    DeviceTables tables{room, memory, stream};
    std::vector<Event> events;
};

} // namespace texel::cuda
