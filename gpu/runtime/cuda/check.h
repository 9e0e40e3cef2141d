#pragma once

#include <cuda_runtime_api.h>

namespace texel::cuda {

/// Throws DeviceOutOfMemory or DeviceError, with CUDA's name for the failure and the call site.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// For destructors, which cannot throw. Releasing only fails in a context that is already lost, which
/// the next checked call reports.
void checkRelease(cudaError_t status) noexcept;

} // namespace texel::cuda
