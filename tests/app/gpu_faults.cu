#include "app/gpu_faults.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace {

__global__ void fault() {
    __trap();
}

} // namespace

bool poisonCudaContext() {
    fault<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}

bool leaveCudaError() {
    void* memory = nullptr;
    return cudaMalloc(&memory, std::size_t{1} << 50) != cudaSuccess;
}

std::shared_ptr<void> fillGpuMemory(std::size_t spared) {
    const auto blocks = std::make_shared<std::vector<std::shared_ptr<void>>>();
    // After other work, not all that is free comes in one block.
    for (std::size_t most = SIZE_MAX, free = 0, total = 0; most >= std::size_t{2} << 20;) {
        if (cudaMemGetInfo(&free, &total) != cudaSuccess || free <= spared)
            break;
        most = std::min(most, free - spared);
        if (void* memory = nullptr; cudaMalloc(&memory, most) == cudaSuccess)
            blocks->emplace_back(memory, cudaFree);
        else
            most /= 2;
    }
    cudaGetLastError();
    return blocks->empty() ? nullptr : blocks;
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
