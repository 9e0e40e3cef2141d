#pragma once

#include "base/recent_cache.h"
#include "runtime/cuda/array_pool.h"
#include "runtime/cuda/device_memory.h"
#include "runtime/cuda/pointwise_kernel.h"
#include "runtime/cuda/table_texture.h"

namespace texel::cuda {

/// Builds what kernels read besides pixels, and keeps the recent ones on the device. What it returns
/// stays valid for the launch that it is asked for.
class DeviceTables {
public:
    DeviceTables(DeviceRoom& room, DeviceMemory& memory, cudaStream_t stream)
        : room_(room), memory_(memory), stream_(stream) {}

    KernelInput source(const detail::Plane& plane, const detail::Encoding& encoding);
    KernelOutput target(const detail::Plane& plane, const detail::Encoding& encoding);
    Weights weights(const detail::AxisFilter& filter, detail::Axis axis, int mostColumns = tileColumns);
    Curve curveOf(const TransferCurve& transfer) { return curve(transfer)->curve; }
    /// For a Pointwise pass.
    Program program(const detail::Pass& pass, std::span<const detail::PlanePtr> operands);

private:
    struct StoredCurve {
        DeviceMemory::Block block;
        Curve curve;
        const float* light8;
    };
    struct StoredWeights {
        DeviceMemory::Block block;
        Weights weights;
        /// The weights themselves, if the device has worked them out.
        DeviceMemory::Block filled;
    };
    std::shared_ptr<const StoredCurve> curve(const TransferCurve& curve);

    DeviceRoom& room_;
    DeviceMemory& memory_;
    cudaStream_t stream_;
    detail::RecentCache<detail::Table, TableTexture> textures_{2 * detail::mostFusedSteps};
    detail::RecentCache<TransferCurve, StoredCurve> curves_{16};
    detail::RecentCache<std::tuple<detail::AxisFilter, detail::Axis, int>, StoredWeights> weights_{32};
};

} // namespace texel::cuda
