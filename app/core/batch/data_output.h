// From what steps make of data to the type of an output.
#pragma once

#include "base/path.h"

#include <texel/range.h>

#include <QStringList>

#include <functional>

namespace texelview {

/// Of the frames that are written together, each as the window would have it.
using SharedCensus = std::function<texel::ValueCensus()>;

struct DataOutput {
    Path path;
    texel::Depth depth;
    bool isDepthAsked = false;
    /// The user's.
    std::optional<texel::Interval> range;
    /// Empty for a frame that is alone.
    SharedCensus shared;
};

struct StoredData {
    texel::Image image;
    bool isScaled = false;
    QStringList remarks;
};

/// `computed` holds the numbers of a result of format `own`, perhaps as floats that are still to be rounded.
StoredData storedAs(const texel::Image& computed, const texel::Format& own, const DataOutput& output);

/// Throws if it holds a number that floats would have rounded.
void checkIsExactInFloats(const texel::Image& data);

} // namespace texelview
