#include "app/gpu_faults.h"

#include <cuda_runtime.h>

namespace {

__global__ void fault() {
    __trap();
}

} // namespace

bool poisonCudaContext() {
    fault<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}

std::shared_ptr<void> fillGpuMemory(std::size_t spared) {
    std::size_t free = 0;
    std::size_t total = 0;
    void* memory = nullptr;
    if (cudaMemGetInfo(&free, &total) != cudaSuccess || free <= spared ||
        cudaMalloc(&memory, free - spared) != cudaSuccess)
        return {};
    return {memory, cudaFree};
}

std::shared_ptr<void> copyToGpu(const void* data, std::size_t bytes) {
    void* memory = nullptr;
    if (cudaMalloc(&memory, bytes) != cudaSuccess)
        return {};
    const std::shared_ptr<void> owner(memory, cudaFree);
    return cudaMemcpy(memory, data, bytes, cudaMemcpyHostToDevice) == cudaSuccess &&
                   cudaDeviceSynchronize() == cudaSuccess
               ? owner
               : nullptr;
}
