#pragma once

#include "runtime/cuda/device_tables.h"
#include "runtime/cuda/jpeg_decoder.h"
#include "runtime/cuda/mailbox.h"
#include "runtime/cuda/staging.h"
#include "texel/shared_buffer.h"

namespace texel::cuda {

/// A stream, and all that is only safe in its order. Callers take turns.
struct CudaLane {
    CudaLane(int deviceIndex, bool isUrgent, Size largest, DeviceRoom& itsRoom, bool takesTensorCores)
        : device(deviceIndex), room(itsRoom), hasTensorCores(takesTensorCores), stream(makeStream(isUrgent)),
          arrays(device, stream, largest, room), memory(device, stream, room), tables(room, memory, stream) {}
    std::size_t bytes() const { return arrays.bytes() + memory.bytes(); }

    const int device;
    DeviceRoom& room;
    const bool hasTensorCores;
    std::mutex turn;
    Stream stream;
    ArrayPool arrays;
    DeviceMemory memory;
    DeviceTables tables;
    Staging staging{stream};
    Mailbox mailbox{stream};
    std::vector<Event> events;
    /// Marks where a caller's own stream has got to.
    Event arrival;
};

SharedBuffer makeSharedBuffer(const CudaLane& lane, std::size_t bytes);

/// One GPU and what is kept on it.
class CudaBackend : public detail::Backend {
public:
    /// The device must be current.
    CudaBackend(int deviceIndex, const cudaDeviceProp& properties);
    ~CudaBackend() override;

    bool isCuda() const override { return true; }
    Capabilities capabilities() const override {
        return {true, false, 8.0 * multiprocessors, work.hasTensorCores ? widestTensorBlur : 0};
    }
    std::string deviceName() const override { return name; }
    std::size_t deviceBytes() const override { return work.bytes() + view.bytes(); }
    void releaseIdleMemory(std::size_t keptBytes) override;
    Size largestPlane() const override { return work.arrays.largest(); }
    MemoryBudget& budget() override { return room.budget(); }
    std::unique_ptr<detail::Queue> begin(std::stop_token stop, detail::Lane lane) override;

    const int device;
    const std::string name;
    const int multiprocessors;
    DeviceRoom room;
    CudaLane work;
    CudaLane view;
    /// For whoever has the work lane.
    std::optional<JpegDecoder> jpeg;
};

} // namespace texel::cuda
