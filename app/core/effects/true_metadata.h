#pragma once

#include "io/image/description.h"

namespace texelview {

/// Has the metadata follow the steps, and gives a sentence on what could not. `before` is the source's place
/// and size. With `keepsNumbers`, the output has the numbers that the steps gave.
QStringList keepWhatIsTrue(io::Metadata& metadata, texel::Rect before, std::span<const texel::Step> steps,
                           const texel::Format& result, bool keepsNumbers);

/// With the spacing that the steps leave to Y and X.
io::Axes axesAfter(io::Axes axes, texel::Size size, std::span<const texel::Step> steps);

} // namespace texelview
