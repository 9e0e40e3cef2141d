#pragma once

#include "texel/color.h"
#include "texel/geometry.h"

#include <cstddef>
#include <memory>

namespace texel {

enum class Depth { U8, U16, F32 };

constexpr int bytesPerPixel(Depth depth) {
    return depth == Depth::U8 ? 4 : depth == Depth::U16 ? 8 : 16;
}

/// What the four numbers of an RGBA pixel mean.
struct Format {
    Depth depth = Depth::U8;
    /// Integers are encoded by the space's curve. Floats are linear, and the curve says how they would
    /// be encoded.
    ColorSpace space;
    /// False promises that every alpha is at its maximum.
    bool hasAlpha = true;
    /// Floats only: colour is stored multiplied by alpha, as in OpenEXR.
    bool premultiplied = false;

    bool operator==(const Format&) const = default;
};

/// RGBA pixels in host memory, top row first, with no gaps between rows. Copies share their pixels, so
/// fill an image before handing it on.
class Image {
public:
    Image() = default;
    /// The pixels start undefined. Throws Error past the size limits, and OutOfMemory.
    Image(Size size, Format format);

    explicit operator bool() const { return pixels_ != nullptr; }
    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    const Format& format() const { return format_; }
    std::size_t rowBytes() const { return std::size_t(size_.width) * bytesPerPixel(format_.depth); }
    std::size_t bytes() const { return rowBytes() * size_.height; }

    /// Sample is std::uint8_t, std::uint16_t or float, to match the depth.
    template <typename Sample = std::byte>
    Sample* row(int y) {
        return reinterpret_cast<Sample*>(pixels_.get() + rowBytes() * y);
    }
    template <typename Sample = std::byte>
    const Sample* row(int y) const {
        return reinterpret_cast<const Sample*>(pixels_.get() + rowBytes() * y);
    }

    /// The same pixels with another meaning. The depth must stay the same.
    Image withFormat(Format format) const;

private:
    Size size_;
    Format format_;
    std::shared_ptr<std::byte> pixels_;
};

} // namespace texel
