#pragma once

#include "math/interpolation.h"
#include "texel/geometry.h"

namespace texel::detail {

/// The bounding box of an image turned by an angle.
/// It may be past the limits of an image.
Size rotatedSize(Size source, double degrees);

/// Clockwise, centre on centre. Multiples of 90 degrees give exact whole coefficients.
math::Rotation rotationOf(Size source, double degrees);

/// The source pixels, edge rule aside, that `taps` a side read for a part of the rotated image.
Rect rotationFootprint(const math::Rotation& rotation, Rect part, int taps);

} // namespace texel::detail
