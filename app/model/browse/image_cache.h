#pragma once

#include "model/document/document.h"
#include "model/session/saved_comparison.h"

#include <list>

namespace texelview {

/// Images read ahead of being asked for, for as long as the memory budgets leave them. Thread-safe.
class ImageCache {
public:
    explicit ImageCache(std::size_t mostImages) : mostImages_(mostImages) {}

    /// Empty if it is not there, or the file has changed since.
    std::optional<LoadedImage> find(const ImageRequest& request);
    void add(LoadedImage image);
    /// Whether `count` images like this one fit together.
    static bool hasRoomFor(const io::FileInfo& info, int count);

private:
    struct Entry {
        ImageRequest request;
        texel::Kept<LoadedImage> image;
        texel::Kept<std::pair<texel::Engine, texel::Surface>> uploaded;
    };

    std::size_t mostImages_;
    std::mutex mutex_;
    /// Most recently used first.
    std::list<Entry> entries_;
};

} // namespace texelview
