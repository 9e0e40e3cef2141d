#include "runtime/cuda/libraries.h"
#include "steps/spectrum/fft.h"
#include "texel/error.h"

#include <memory>

namespace texel::cuda {

namespace {

const Library& cufft() {
    // Its version is one less than CUDA's.
    static const Library library("libcufft.so." + std::to_string(CUDART_VERSION / 1000 - 1));
    return library;
}

void checkFft(int status) {
    constexpr int allocationFailed = 2;
    if (status == allocationFailed)
        throw DeviceOutOfMemory("the spectrum does not fit in the GPU's memory");
    if (status != 0)
        throw DeviceError("cuFFT failed with status " + std::to_string(status));
}

} // namespace

bool hasFft() {
    return bool(cufft());
}

void realFft(double* values, Size size, double2* result, cudaStream_t stream) {
    constexpr int doublesToComplex = 0x6a;
    int plan = 0;
    checkFft(cufft()("cufftPlan2d", &plan, size.height, size.width, doublesToComplex));
    const std::unique_ptr<int, void (*)(int*)> owner(&plan,
                                                     [](int* made) { cufft()("cufftDestroy", *made); });
    checkFft(cufft()("cufftSetStream", plan, stream));
    checkFft(cufft()("cufftExecD2Z", plan, values, result));
    check(cudaStreamSynchronize(stream));
}

} // namespace texel::cuda
