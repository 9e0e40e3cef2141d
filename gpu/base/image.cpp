#include "texel/image.h"

#include "base/pixel_memory.h"
#include "texel/error.h"

namespace texel {

Image::Image(Size size, Format format)
    : size_(checkedSize(size.width, size.height)), format_(std::move(format)),
      pixels_(detail::allocatePixels(bytes())) {
    if (!pixels_)
        throw OutOfMemory("not enough memory for an image of " + toString(size_) + " (" +
                          std::to_string(bytes() >> 20) + " MB)");
}

Image Image::withFormat(Format format) const {
    if (format.depth != format_.depth)
        throw Error("an image's depth can only be changed by converting it");
    Image same = *this;
    same.format_ = std::move(format);
    return same;
}

} // namespace texel
