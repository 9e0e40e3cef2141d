#pragma once

#include "runtime/cuda/cuda_backend.h"
#include "tensor/kernels.h"

namespace texel::cuda {

/// A turn on an engine's work lane.
class TensorJob {
public:
    explicit TensorJob(const Engine& engine);

    CudaLane& lane;

    struct OwnPlanes : Planes {
        DeviceMemory::Block memory;
    };
    /// With the frames and the channels of `like`.
    OwnPlanes newPlanes(const Tensor& like, Size size);
    /// The tensor's own memory, if it holds just those floats.
    OwnPlanes decoded(const Tensor& tensor, float unit, const TransferCurve& curve);

private:
    std::scoped_lock<std::mutex> turn_;
};

/// Empty unless it holds floats that Planes can address.
std::optional<Planes> asPlanes(const Tensor& tensor);

/// Whether floats hold all its values, and none of them is alpha or stands for a missing one.
bool hasPlainSamples(const Format& format);

} // namespace texel::cuda
