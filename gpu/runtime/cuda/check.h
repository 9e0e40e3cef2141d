#pragma once

#include <cuda_runtime_api.h>
#include <stop_token>

namespace texel::cuda {

/// Throws DeviceOutOfMemory or DeviceError, with CUDA's name for the failure and the call site.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// For destructors, which cannot throw. Releasing only fails in a context that is already lost, which
/// the next checked call reports.
void checkRelease(cudaError_t status) noexcept;

/// Between the bands of long work: checks the launches, and throws Cancelled if asked to. It waits for the
/// band where that can be asked at all, as work that has been launched cannot be called back.
void endBand(cudaStream_t stream, const std::stop_token& stop);

} // namespace texel::cuda
