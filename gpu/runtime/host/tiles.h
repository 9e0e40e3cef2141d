#pragma once

#include "runtime/host/row_kernels.h"

#include <functional>
#include <stop_token>

namespace texel::host {

/// Cuts an area into tiles and works on them on all cores. Throws Cancelled, or what `work` throws.
void forEachTile(Rect area, Size tile, const std::stop_token& stop, const std::function<void(Rect)>& work);

/// Tiles of whole rows where they are short, for work that has no margins.
Size stripFor(Rect area);

/// Scratch pixels that start on a cache line and are not cleared, with room for one more.
class Scratch {
public:
    explicit Scratch(std::size_t pixels) : lines_(new Line[pixels / 4 + 1]) {}
    Rgba* data() const { return lines_[0].pixels; }

private:
    struct alignas(64) Line {
        Rgba pixels[4];
    };
    std::unique_ptr<Line[]> lines_;
};

} // namespace texel::host
