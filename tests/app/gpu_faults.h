#pragma once

#include <memory>

#ifdef TEXELVIEW_HAS_CUDA
/// Breaks the process's CUDA context for good, as a faulty kernel or driver would.
bool poisonCudaContext();
/// Makes a call fail on this thread, and does not ask for its error.
bool leaveCudaError();
/// Holds all the GPU's free memory but for `spared` bytes.
std::shared_ptr<void> fillGpuMemory(std::size_t spared);
std::shared_ptr<void> copyToGpu(const void* data, std::size_t bytes);
#else
inline bool poisonCudaContext() {
    return false;
}
inline bool leaveCudaError() {
    return false;
}
inline std::shared_ptr<void> fillGpuMemory(std::size_t) {
    return {};
}
inline std::shared_ptr<void> copyToGpu(const void*, std::size_t) {
    return {};
}
#endif
