#pragma once

#include "texel/engine.h"

namespace texel::detail {

struct DataAsPicture {
    Surface image;
    /// The numbers that were taken as black and white.
    Interval range;
};

/// Data as the values of a picture like the other, with like channels. Without a range, white is 1 for
/// floats, and for integers their type's or the picture's; it is an Error if the numbers plainly are not
/// meant so.
DataAsPicture asPictureLike(const Engine& engine, const Surface& data, const Surface& picture,
                            std::optional<Interval> range, const std::stop_token& stop);

} // namespace texel::detail
