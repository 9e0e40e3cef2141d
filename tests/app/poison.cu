#include <cuda_runtime.h>

namespace {

__global__ void fault() {
    __trap();
}

} // namespace

/// Breaks the process's CUDA context for good, as a faulty kernel or driver would.
bool poisonCudaContext() {
    fault<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
