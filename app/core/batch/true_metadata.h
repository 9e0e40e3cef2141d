#pragma once

#include "io/image/description.h"

namespace texelview {

/// Has the metadata follow the steps, and gives a sentence on what could not. `before` is the source's place
/// and size. With `keepsNumbers`, the output has the numbers that the steps gave.
QStringList keepWhatIsTrue(io::Metadata& metadata, texel::Rect before, std::span<const texel::Step> steps,
                           const texel::Format& result, bool keepsNumbers);

} // namespace texelview
