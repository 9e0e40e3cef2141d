#pragma once

#include <memory>

#ifdef TEXELVIEW_HAS_CUDA
/// Breaks the process's CUDA context for good, as a faulty kernel or driver would.
bool poisonCudaContext();
/// Holds all the GPU's free memory but for some tens of megabytes.
std::shared_ptr<void> fillGpuMemory();
#else
inline bool poisonCudaContext() {
    return false;
}
inline std::shared_ptr<void> fillGpuMemory() {
    return {};
}
#endif
