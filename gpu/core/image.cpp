#include "texel/image.h"

#include "texel/error.h"

#include <cstdlib>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace texel {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t hugePage = std::size_t{2} << 20;

std::byte* allocate(std::size_t bytes) {
    const std::size_t alignment = bytes >= 2 * hugePage ? hugePage : cacheLine;
    const std::size_t padded = (bytes + alignment - 1) / alignment * alignment;
    void* memory = std::aligned_alloc(alignment, padded);
#ifdef __linux__
    // Faulting a large image in by 4 KB pages takes longer than filtering it.
    if (memory && alignment == hugePage)
        madvise(memory, padded, MADV_HUGEPAGE);
#endif
    return static_cast<std::byte*>(memory);
}

} // namespace

Image::Image(Size size, Format format)
    : size_(checkedSize(size.width, size.height)), format_(std::move(format)),
      pixels_(allocate(bytes()), [](std::byte* memory) { std::free(memory); }) {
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
