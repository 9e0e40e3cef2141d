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
    cuda::check(cudaSetDevice(backend->device));
    void* memory = nullptr;
    backend->room.insist([&] { cuda::check(cudaMalloc(&memory, bytes)); });
    SharedBuffer buffer{
        {memory, [](void* held) { cuda::checkRelease(cudaFree(held)); }}, bytes, {}, backend->device};
    cudaIpcMemHandle_t handle{};
    cuda::check(cudaIpcGetMemHandle(&handle, memory));
    std::ranges::copy(handle.reserved, buffer.handle.begin());
    return buffer;
}

} // namespace texel
