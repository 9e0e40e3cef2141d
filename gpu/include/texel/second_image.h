#pragma once

#include "texel/image.h"
#include "texel/memory.h"

#include <mutex>

namespace texel {

/// The image that a step combines with its input. Thread-safe.
class SecondImage {
public:
    /// In host memory. With `reload` it gives way when memory is short, and is read again when it is needed.
    explicit SecondImage(const Image& pixels, std::function<Image()> reload = {});

    virtual ~SecondImage() = default;

    Size size() const { return size_; }
    const Format& format() const { return format_; }
    bool canGiveWay() const { return !held_; }
    /// Throws what `reload` throws, and an Error if that gives another size or format.
    Image pixels() const;

private:
    Size size_;
    Format format_;
    std::function<Image()> reload_;
    Image held_;
    mutable std::mutex mutex_;
    mutable Kept<Image> kept_;
};

using SecondImagePtr = std::shared_ptr<const SecondImage>;

} // namespace texel
