#include "texel/shared_buffer.h"
#include "runtime/cuda/cuda_backend.h"

namespace texel {

std::optional<DeviceId> deviceIdOf(const Engine& engine) {
    const auto* backend = dynamic_cast<cuda::CudaBackend*>(&detail::Access::backend(engine));
    if (!backend)
        return {};
    cudaDeviceProp properties{};
    cuda::check(cudaGetDeviceProperties(&properties, backend->device));
    return std::to_array(properties.uuid.bytes);
}

SharedBuffer makeSharedBuffer(const Engine& engine, std::size_t bytes) {
    auto* backend = dynamic_cast<cuda::CudaBackend*>(&detail::Access::backend(engine));
    if (!backend)
        throw DeviceError("only a GPU has memory to share");
    return makeSharedBuffer(backend->work, bytes);
}

SharedBuffer cuda::makeSharedBuffer(const CudaLane& lane, std::size_t bytes) {
    // The other process can reach all of the pages, so nothing else may lie in them.
    constexpr std::size_t page = 2 << 20;
    cuda::check(cudaSetDevice(lane.device));
    void* memory = nullptr;
    lane.room.insist([&] { cuda::check(cudaMalloc(&memory, (bytes + page - 1) / page * page)); });
    SharedBuffer buffer{
        {memory, [](void* held) { cuda::checkRelease(cudaFree(held)); }}, bytes, {}, lane.device};
    cudaIpcMemHandle_t handle{};
    cuda::check(cudaIpcGetMemHandle(&handle, memory));
    std::ranges::copy(handle.reserved, buffer.handle.begin());
    return buffer;
}

} // namespace texel
