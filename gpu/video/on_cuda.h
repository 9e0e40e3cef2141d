#pragma once

#include "plan/backend.h"
#include "video/conversion.h"

#include <texel/video.h>

namespace texel::detail {

/// A plane for each channel of each of a decoder's images, whose samples are moved to their low bits.
std::vector<PlanePtr> takePlanesOnCuda(Backend& backend, std::span<const Image> images, int bits);

PlanePtr convertOnCuda(Backend& backend, std::span<const PlanePtr> planes, math::Conversion conversion,
                       const VideoCoding& coding);

} // namespace texel::detail
