#pragma once

#include "texel/image.h"
#include "texel/memory.h"

#include <mutex>

namespace texel {

/// An image that gives way when memory is short, and is read again when it is next needed. Thread-safe.
class ReloadableImage {
public:
    ReloadableImage(const Image& pixels, std::function<Image()> reload);

    Size size() const { return size_; }
    const Format& format() const { return format_; }
    /// Throws what `reload` throws, and an Error if that gives another size or format.
    Image pixels() const;

private:
    Size size_;
    Format format_;
    std::function<Image()> reload_;
    mutable std::mutex mutex_;
    mutable Kept<Image> kept_;
};

/// The image that a step combines with its input, in either form; or neither.
struct SecondImage {
    std::shared_ptr<const Image> held;
    std::shared_ptr<const ReloadableImage> reloadable;

    explicit operator bool() const { return held || reloadable; }
    Size size() const { return held ? held->size() : reloadable->size(); }
    const Format& format() const { return held ? held->format() : reloadable->format(); }
    Image pixels() const { return held ? *held : reloadable->pixels(); }
    bool operator==(const SecondImage&) const = default;
};

} // namespace texel
