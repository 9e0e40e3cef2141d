#include "runtime/cuda/check.h"

#include "texel/error.h"

#include <filesystem>

namespace texel::cuda {

void check(cudaError_t status, const char* file, int line) {
    if (status == cudaSuccess)
        return;
    checkRelease(status);
    const std::string message =
        std::string("CUDA: ") + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + " at " +
        std::filesystem::path(file).filename().string() + ':' + std::to_string(line) + ')';
    if (status == cudaErrorMemoryAllocation)
        throw DeviceOutOfMemory(message);
    throw DeviceError(message);
}

void checkRelease(cudaError_t status) noexcept {
    // Clears it, or the check after the next launch would take it for its own.
    if (status != cudaSuccess)
        cudaGetLastError();
}

void endBand(cudaStream_t stream, const std::stop_token& stop) {
    check(cudaGetLastError());
    if (stop.stop_possible())
        check(cudaStreamSynchronize(stream));
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace texel::cuda
