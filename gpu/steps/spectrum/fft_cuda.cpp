#include "runtime/cuda/check.h"
#include "steps/spectrum/fft.h"
#include "texel/error.h"
#include <dlfcn.h>
#include <memory>
#include <string>

namespace texel::cuda {

namespace {

void* library() {
    static void* const loaded = []() -> void* {
        // Its version is one less than CUDA's.
        const std::string name = "libcufft.so." + std::to_string(CUDART_VERSION / 1000 - 1);
        void* found = dlopen(name.c_str(), RTLD_LAZY);
        return found ? found : dlopen(("/usr/local/cuda/lib64/" + name).c_str(), RTLD_LAZY);
    }();
    return loaded;
}

template <typename... Arguments>
int call(const char* name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library(), name))(arguments...);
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
    return library() != nullptr;
}

void realFft(double* values, Size size, double2* result, cudaStream_t stream) {
    constexpr int doublesToComplex = 0x6a;
    int plan = 0;
    checkFft(call("cufftPlan2d", &plan, size.height, size.width, doublesToComplex));
    const std::unique_ptr<int, void (*)(int*)> owner(&plan, [](int* made) { call("cufftDestroy", *made); });
    checkFft(call("cufftSetStream", plan, stream));
    checkFft(call("cufftExecD2Z", plan, values, result));
    check(cudaStreamSynchronize(stream));
}

} // namespace texel::cuda
