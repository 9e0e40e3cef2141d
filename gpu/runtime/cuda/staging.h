#pragma once

#include "runtime/cuda/handles.h"
#include "texel/image.h"

namespace texel::cuda {

/// Moves pixels between the host and an array through two pinned buffers: one is copied while the other
/// travels. The driver's own staging serves one thread of the process at a time.
class Staging {
public:
    explicit Staging(cudaStream_t stream) : stream_(stream) {}

    /// The image may be changed as soon as this returns. `at` is in pixels.
    void upload(const Image& image, cudaArray_t array, Point at);
    void download(cudaArray_t array, Point at, Image& image);

private:
    struct Buffer {
        Handle<void*, cudaFreeHost> memory;
        Event travelled;
    };

    /// The rows that fit in a buffer; 0 where the image is better left to the driver.
    int rowsAtOnce(const Image& image);

    cudaStream_t stream_;
    std::array<Buffer, 2> buffers_;
};

} // namespace texel::cuda
