#pragma once

#include "core/sources/reading.h"

#include <list>

namespace texelview {

/// Files' frames that were read ahead, for as long as the memory budgets leave them. Thread-safe.
class FrameCache {
public:
    explicit FrameCache(std::size_t mostFrames) : mostFrames_(mostFrames) {}

    /// Empty if it is not there, or the file has changed since.
    std::optional<Frame> find(const ImageRequest& request);
    /// Reads and uploads it, as far as that has not been done.
    Frame readyOn(const texel::Engine& engine, const ImageRequest& request, const std::stop_token& stop);
    /// Whether `count` images like this one fit together.
    static bool hasRoomFor(const io::FileInfo& info, int count);

private:
    struct Entry {
        std::pair<Path, io::Part> place;
        texel::Kept<Frame> frame;
        texel::Kept<Upload> upload;
    };

    std::size_t mostFrames_;
    std::mutex mutex_;
    /// Most recently used first.
    std::list<Entry> entries_;
};

} // namespace texelview
