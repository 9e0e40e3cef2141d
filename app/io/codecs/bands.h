#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// Divides a picture's `count` bands into layers: those of `color`, if any, and then the rest as data, four
/// at a time. Describes the layer that is asked for in the header, and gives its bands.
std::vector<int> chooseBands(Header& header, const std::vector<int>& color, int count,
                             const ReadOptions& options);

} // namespace texelview::io
