#pragma once

#include "plan/backend.h"

#include <algorithm>
#include <utility>

namespace texel::host {

/// Holds only the part of its image that later passes read.
class HostPlane : public detail::Plane {
public:
    explicit HostPlane(const Image& whole) : Plane(whole.size(), whole.format()), image_(whole) {}
    /// The part lies at its origin.
    HostPlane(Size logicalSize, const Image& part)
        : Plane(logicalSize, part.format()), image_(part), origin_(part.origin()) {}
    HostPlane(Size logicalSize, const Format& format, Rect part)
        : Plane(logicalSize, format), image_(part.size(), format), origin_{part.x, part.y} {}
    explicit HostPlane(const detail::Pass& pass) : HostPlane(pass.size, pass.out.storage(), pass.needed) {}

    const Image& image() const { return image_; }
    Rect held() const { return {origin_.x, origin_.y, image_.width(), image_.height()}; }
    void paste(const Image& patch, Point at) { image_.paste(patch, at); }
    const std::byte* at(int x, int y) const {
        return image_.row(y - origin_.y) + std::ptrdiff_t(x - origin_.x) * pixelBytes;
    }
    std::byte* at(int x, int y) { return const_cast<std::byte*>(std::as_const(*this).at(x, y)); }

    /// Tiles read short runs of many rows, which the processor does not foresee. `y` may be past the end.
    void prefetch(int x, int y, int count) const {
        if (y - origin_.y >= image_.height())
            return;
        const std::byte* start = at(x, y);
        for (int offset = 0; offset < std::min(count * pixelBytes, 4096); offset += 64)
            __builtin_prefetch(start + offset, 0, 2);
        // Otherwise GCC finds that this function has no effect, and drops the calls to it.
        asm volatile("");
    }

private:
    Image image_;
    Point origin_;
};

inline const HostPlane& hostPlane(const detail::Plane& plane) {
    return static_cast<const HostPlane&>(plane);
}

} // namespace texel::host
