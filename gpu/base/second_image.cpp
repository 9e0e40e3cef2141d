#include "texel/second_image.h"

#include "texel/error.h"

namespace texel {
namespace {

Kept<Image> keptOnHost(const Image& pixels) {
    return {hostBudget(), std::make_shared<const Image>(pixels), pixels.bytes()};
}

} // namespace

SecondImage::SecondImage(const Image& pixels, std::function<Image()> reload)
    : size_(pixels.size()), format_(pixels.format()), reload_(std::move(reload)) {
    if (!pixels || pixels.memoryKind() != MemoryKind::Host)
        throw Error("the second image must have pixels in host memory");
    if (reload_)
        kept_ = keptOnHost(pixels);
    else
        held_ = pixels;
}

Image SecondImage::pixels() const {
    if (held_)
        return held_;
    const std::scoped_lock lock(mutex_);
    if (const auto kept = kept_.get())
        return *kept;
    Image pixels = reload_();
    if (pixels.size() != size_ || pixels.format() != format_)
        throw Error("a step's second image has changed its size or format");
    kept_ = keptOnHost(pixels);
    return pixels;
}

} // namespace texel
