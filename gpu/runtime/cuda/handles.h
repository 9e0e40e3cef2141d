#pragma once

#include "runtime/cuda/check.h"

#include <utility>

namespace texel::cuda {

/// Owns one CUDA object.
template <typename Value, cudaError_t (*Release)(Value)>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, {})) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Handle() {
        if (value_)
            checkRelease(Release(value_));
    }

    /// For the call that creates the object.
    Value* out() { return &value_; }
    operator Value() const { return value_; }

private:
    Value value_{};
};

using ArrayHandle = Handle<cudaArray_t, cudaFreeArray>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;
using GraphicsResource = Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;
using MemoryPool = Handle<cudaMemPool_t, cudaMemPoolDestroy>;
using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using SurfaceObject = Handle<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using TextureObject = Handle<cudaTextureObject_t, cudaDestroyTextureObject>;

/// An urgent stream's blocks start before those that wait in others.
inline Stream makeStream(bool isUrgent = false) {
    Stream stream;
    check(cudaStreamCreateWithPriority(stream.out(), cudaStreamNonBlocking, isUrgent ? -1 : 0));
    return stream;
}

inline cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

inline SurfaceObject makeSurface(cudaArray_t array) {
    const cudaResourceDesc resource = resourceOf(array);
    SurfaceObject surface;
    check(cudaCreateSurfaceObject(surface.out(), &resource));
    return surface;
}

} // namespace texel::cuda
