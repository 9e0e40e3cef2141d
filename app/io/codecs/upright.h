#pragma once

#include <texel/image.h>

namespace texelview::io {

/// An image without gaps, cut to `crop` unless that is empty, and then turned as its Exif orientation says.
texel::Image upright(const texel::Image& stored, int orientation, texel::Rect crop = {});

/// The same for rows of a stored image of that height, from `top` on. The origin is their upright place.
texel::Image uprightBand(const texel::Image& rows, int top, int height, int orientation);

} // namespace texelview::io
