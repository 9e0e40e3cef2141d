#pragma once

#include "model/document.h"

#include <list>

namespace texelview {

/// Images read ahead of being asked for, within a budget of memory. Thread-safe.
class ImageCache {
public:
    explicit ImageCache(std::size_t budgetBytes) : budget_(budgetBytes) {}

    /// Empty if it is not there, or the file has changed since.
    std::optional<LoadedImage> find(const QString& path);
    void add(const LoadedImage& image);
    /// Whether `count` images like this one fit together.
    bool hasRoomFor(const io::FileInfo& info, int count) const { return costOf(info) * count <= budget_; }

private:
    /// With the reduced copy that the view makes.
    static std::size_t costOf(const io::FileInfo& info) {
        return info.size.pixels() * (texel::bytesPerPixel(info.depth) + 2);
    }

    std::size_t budget_;
    std::mutex mutex_;
    /// Most recently used first.
    std::list<LoadedImage> images_;
};

} // namespace texelview
