#pragma once

#include "plan/survey.h"
#include "runtime/cuda/device_memory.h"
#include "runtime/cuda/kernels.h"
#include "runtime/cuda/mailbox.h"

namespace texel::cuda {

/// detail::MeasuredImage on the device.
struct MeasuredSource {
    KernelInput source;
    bool needsNoConversion;
    bool premultiplied;
    math::ColorMatrix toSrgb;
    math::NumberRule numbers;
};

/// detail::Comparison on the device.
struct Pair {
    MeasuredSource a;
    MeasuredSource b;
    Rect region;
    float noiseFloor;
    bool needsStoredCheck;
    math::Normalising unit;
    /// 0 where all count.
    cudaTextureObject_t counted;
    /// Of floats; 0 when no map is wanted.
    cudaSurfaceObject_t map;
};

/// What a metric has to work with on the GPU. The memory that it gives lasts as long as it does.
class SurveyJob {
public:
    SurveyJob(const Pair& images, cudaStream_t launchOn, bool takesTensorCores, DeviceMemory& memory,
              Mailbox& mailbox, std::stop_token stop)
        : pair(images), stream(launchOn), hasTensorCores(takesTensorCores), memory_(memory),
          mailbox_(mailbox), stop_(std::move(stop)) {}

    const Pair pair;
    const cudaStream_t stream;
    const bool hasTensorCores;

    template <typename Value>
    Value* scratch(std::size_t count) {
        return reinterpret_cast<Value*>(blocks_.emplace_back(memory_.allocate(count * sizeof(Value))).get());
    }

    template <typename Value>
    Value* zeroed(std::size_t count) {
        auto* values = scratch<Value>(count);
        check(cudaMemsetAsync(values, 0, count * sizeof(Value), stream));
        return values;
    }

    template <typename Value>
    const Value* upload(const std::vector<Value>& values) {
        return reinterpret_cast<Value*>(
            blocks_.emplace_back(memory_.upload(std::as_bytes(std::span(values)))).get());
    }

    /// Checks the launches so far, and waits for them.
    template <typename Value>
    std::vector<Value> read(const Value* values, std::size_t count) const {
        const std::span copy = mailbox_.read(values, count);
        return {copy.begin(), copy.end()};
    }

    void endBand() const { cuda::endBand(stream, stop_); }

private:
    DeviceMemory& memory_;
    Mailbox& mailbox_;
    std::stop_token stop_;
    std::vector<DeviceMemory::Block> blocks_;
};

} // namespace texel::cuda
