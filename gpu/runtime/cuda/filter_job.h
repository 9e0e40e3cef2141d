#pragma once

#include "plan/backend.h"
#include "runtime/cuda/device_memory.h"
#include "runtime/cuda/kernels.h"
#include "texel/shared_buffer.h"

namespace texel::cuda {

struct CudaLane;

/// What a step with kernels of its own has to work with. All that it gives lasts as long as it does.
class FilterJob {
public:
    FilterJob(CudaLane& lane, const detail::Pass& asPlanned, const Band& all, std::vector<KernelInput> others,
              std::stop_token stop);

    const detail::Pass& pass;
    const Band whole;
    const std::vector<KernelInput> operands;
    const cudaStream_t stream;
    const int device;
    DeviceRoom& room;

    /// Launches `work` in bands of a few milliseconds each, between which it can be cancelled.
    void forEachBand(const Band& work, double instructionsPerPixel,
                     const std::function<void(const Band&)>& launch, int blockRows = 16) const;

    /// An image between two kernels, to write and then to read.
    struct Between {
        KernelOutput target;
        KernelInput source;
    };
    Between between(Size size, const detail::Encoding& encoding);
    /// Of working pixels.
    Between between(Size size) { return between(size, detail::workingEncoding(whole.lanes == 1)); }
    /// The source as floats, for a kernel that has no time to decode.
    KernelInput floatSource();
    Curve curveOf(const TransferCurve& curve) const;

    SharedBuffer sharedBuffer(std::size_t bytes) const;
    const std::stop_token& stop() const { return stop_; }

    template <typename Value>
    Value* scratch(std::size_t count) {
        return reinterpret_cast<Value*>(blocks_.emplace_back(memory_.allocate(count * sizeof(Value))).get());
    }
    template <typename Value>
    const Value* upload(const std::vector<Value>& values) {
        return reinterpret_cast<Value*>(
            blocks_.emplace_back(memory_.upload(std::as_bytes(std::span(values)))).get());
    }

private:
    CudaLane& lane_;
    DeviceMemory& memory_;
    std::stop_token stop_;
    std::vector<detail::PlanePtr> planes_;
    std::vector<DeviceMemory::Block> blocks_;
};

} // namespace texel::cuda
