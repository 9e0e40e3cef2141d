#pragma once

#include "io/image/axes.h"

#include <texel/image.h>

#include <functional>
#include <map>

namespace texelview::io {

/// Fills the memory from so many bytes past an array's first element, or throws.
using ReadElements = std::function<void(std::int64_t offset, void* data, std::size_t bytes)>;

struct ArrayLayout {
    texel::Depth depth = texel::Depth::U8;
    bool isSwapped = false;
    std::vector<std::int64_t> shape;
    /// In elements.
    std::vector<std::int64_t> strides;
};

/// Cuts frames out of an array, whatever the order of its axes.
class ArrayReader {
public:
    /// `letters` are as in axesOfArray().
    ArrayReader(ArrayLayout layout, const QString& letters, ReadElements read);

    const Axes& axes() const { return axes_; }
    texel::Size size() const { return {axisNamed(axes_, 'X')->length, axisNamed(axes_, 'Y')->length}; }
    /// Those that lie within a frame.
    int channels() const;

    /// Fills the image with a frame's channels, from `firstChannel` on. `advance` hears of 0 to 1.
    void read(int frame, int firstChannel, texel::Image& image,
              const std::function<void(double)>& advance = {});

private:
    /// Channels of an image that lie side by side in the array too.
    struct Run {
        std::int64_t offset;
        texel::Image* image;
        int channel;
        int count;
    };

    std::int64_t strideOf(char letter) const;
    void addRuns(std::vector<Run>& runs, int frame, int firstChannel, texel::Image& image) const;
    void readTogether(std::span<const Run> runs, const std::function<void(double)>& advance) const;

    ArrayLayout layout_;
    Axes axes_;
    ReadElements read_;
    /// Lines run along the side whose elements lie closer together.
    bool linesAreRows_;
    /// Frames whose elements lay between those of the last one, by their number and their first channel.
    std::map<std::pair<int, int>, texel::Image> ahead_;
};

} // namespace texelview::io
