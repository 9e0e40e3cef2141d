#pragma once

#include "runtime/cuda/check.h"
#include "runtime/cuda/libraries.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <string>

namespace texel::jit {

inline const cuda::Library& driver() {
    static const cuda::Library library("libcuda.so.1");
    return library;
}

/// Machine code in the current context. It goes through the driver, as the runtime loads none before
/// CUDA 12.8.
class Module {
public:
    explicit Module(const std::string& code) { call("cuModuleLoadData", &module_, code.c_str()); }
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module() { driver()("cuModuleUnload", module_); }

    class Kernel {
    public:
        explicit Kernel(CUfunction function) : function_(function) {}

        int attribute(CUfunction_attribute which) const {
            int value = 0;
            call("cuFuncGetAttribute", &value, which, function_);
            return value;
        }

        void allowSharedBytes(int bytes) const {
            call("cuFuncSetAttribute", function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
        }

        void launch(dim3 grid, dim3 block, int sharedBytes, cudaStream_t stream, auto... arguments) const {
            void* places[]{static_cast<void*>(&arguments)...};
            call("cuLaunchKernel", function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes,
                 stream, &places[0], nullptr);
        }

    private:
        CUfunction function_;
    };

    Kernel kernel(const char* name) const {
        CUfunction function = nullptr;
        call("cuModuleGetFunction", &function, module_, name);
        return Kernel(function);
    }

    /// The start of a __device__ variable.
    template <typename Value>
    Value read(const char* name) const {
        Value value{};
        cuda::check(cudaMemcpy(&value, placeOf(name), sizeof value, cudaMemcpyDeviceToHost));
        return value;
    }

    void write(const char* name, const auto& value) const {
        cuda::check(cudaMemcpy(placeOf(name), &value, sizeof value, cudaMemcpyHostToDevice));
    }

private:
    void* placeOf(const char* variable) const {
        void* place = nullptr;
        call("cuModuleGetGlobal_v2", &place, nullptr, module_, variable);
        return place;
    }

    /// The driver's errors have the runtime's numbers.
    static void call(const char* name, auto... arguments) {
        cuda::check(cudaError_t(driver()(name, arguments...)));
    }

    CUmodule module_ = nullptr;
};

} // namespace texel::jit
