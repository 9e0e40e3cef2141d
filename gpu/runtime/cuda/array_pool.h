#pragma once

#include "plan/backend.h"
#include "runtime/cuda/device_room.h"
#include "runtime/cuda/handles.h"
#include "runtime/cuda/kernels.h"

#include <list>

namespace texel::cuda {

/// A cudaArray of raw pixels, at least as large as the image in it and a multiple of 16 pixels wide, so
/// that kernels may move several pixels at once past the image's right edge.
struct Array {
    Array(Size allocated, ArrayLayout elements);
    std::size_t bytes() const { return std::size_t(capacity.pixels()) * layout.elementBytes; }
    bool holdsHalves() const { return layout == ArrayLayout::ofHalves(); }
    /// Every supported GPU has this limit for it.
    bool gathers() const {
        return layout.elementBytes == 4 && !layout.holdsFloats && capacity.fitsIn({32768, 32768});
    }

    /// In elements.
    Size capacity;
    ArrayLayout layout;
    ArrayHandle array;
    /// Unfiltered, and zero at negative coordinates. The texture unit would blend straight, encoded
    /// values with 8-bit weights, so kernels do the filtering.
    TextureObject texture;
    SurfaceObject surface;
};

/// Allocating an array takes longer than a kernel, so arrays are reused. A released one may still be in
/// use by the stream; that is safe because its next writer is that stream, or has waited for it.
class ArrayPool {
public:
    ArrayPool(int device, cudaStream_t stream, Size largest, DeviceRoom& room);

    /// Throws DeviceOutOfMemory.
    Array take(Size size, ArrayLayout layout);
    void giveBack(Array array) noexcept;
    std::size_t bytes() const;
    Size largest() const { return largest_; }

private:
    std::optional<Array> takeIdle(Size size, Size wanted, ArrayLayout layout);
    bool releaseOldest();
    void trim(std::size_t budget) noexcept;

    int device_;
    cudaStream_t stream_;
    Size largest_;
    DeviceRoom& room_;
    mutable std::mutex mutex_;
    /// Most recently used first.
    std::list<Array> idle_;
    std::size_t idleBytes_ = 0;
    std::size_t totalBytes_ = 0;
};

class DevicePlane : public detail::Plane {
public:
    DevicePlane(ArrayPool& pool, Size logicalSize, const Format& format, bool inHalves = false)
        : Plane(logicalSize, format), pool_(pool),
          array_(pool.take(logicalSize,
                           inHalves ? ArrayLayout::ofHalves() : ArrayLayout::of(depth, channels))) {}
    ~DevicePlane() override { pool_.giveBack(std::move(array_)); }

    const Array& array() const { return array_; }

    Occupied occupied;

private:
    ArrayPool& pool_;
    Array array_;
};

inline const Array& arrayOf(const detail::Plane& plane) {
    return static_cast<const DevicePlane&>(plane).array();
}

} // namespace texel::cuda
