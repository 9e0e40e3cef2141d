#pragma once

#include "io/image_file.h"

#include <texel/engine.h>

// OpenEXR files hold only a part of their picture, and are compared where their coordinates put them.
namespace texelview {

/// The box around both data windows; empty unless they differ, and lie in one display window.
std::optional<texel::Rect> sharedCanvas(const io::ImageFile& a, const io::ImageFile& b);

/// A sentence on how the two are lined up, where there is something to say.
QStringList canvasNote(const io::ImageFile& a, const io::ImageFile& b);

/// The image at its origin within the canvas. The rest is 0, but opaque if the image has no alpha.
texel::Surface placedOn(const texel::Engine& engine, const texel::Surface& image, texel::Rect canvas);

/// The same for the result of steps, unless they have taken it from its source's place.
texel::Surface resultPlacedOn(const texel::Engine& engine, const texel::Surface& result,
                              const texel::Surface& source, std::optional<texel::Rect> canvas);

} // namespace texelview
