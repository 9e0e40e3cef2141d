#pragma once

#include <texel/image.h>

#include <functional>

namespace texelview::io {

/// How many threads one file may keep busy.
int threadCount();

/// texel::parallelFor, with every `worker` below threadCount().
void parallelFor(int count, const std::function<void(int index, int worker)>& work);

/// Like parallelFor, but after each `prepare` its `deliver` runs alone and in the order of the indices.
void parallelInOrder(int count, const std::function<void(int index, int worker)>& prepare,
                     const std::function<void(int index, int worker)>& deliver);

/// An image's rows in groups that stay in the cache.
struct Bands {
    /// Every band but the last has a multiple of `step` rows.
    explicit Bands(const texel::Image& image, int step = 1);

    int count() const { return (height + rows - 1) / rows; }
    int top(int band) const { return band * rows; }
    int bottom(int band) const { return std::min(height, (band + 1) * rows); }

    int height;
    int rows;
};

} // namespace texelview::io
