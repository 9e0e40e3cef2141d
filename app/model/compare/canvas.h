#pragma once

#include "io/image_file.h"

#include <texel/engine.h>

// OpenEXR files hold only a part of their picture, and are compared where their coordinates put them.
namespace texelview {

/// Of an Image or a Surface.
texel::Rect placeOf(const auto& image) {
    return {image.origin().x, image.origin().y, image.size().width, image.size().height};
}

struct ExrWindows {
    std::optional<texel::Rect> display;
    texel::Rect data;

    static ExrWindows of(const io::ImageFile& file) {
        return {file.metadata.displayWindow, placeOf(file.image)};
    }
    bool sharesDisplayWith(const ExrWindows& other) const { return display && display == other.display; }
};

/// The box around the data windows that lie in the first one's display window; empty unless they differ.
std::optional<texel::Rect> sharedCanvas(std::span<const ExrWindows> all);
std::optional<texel::Rect> sharedCanvas(const io::ImageFile& a, const io::ImageFile& b);

/// What two of those on a canvas span of it; empty for all of it, and if `shown`, A's size, is not the
/// canvas's.
std::optional<texel::Rect> partSpanned(std::optional<texel::Rect> canvas, const ExrWindows& a,
                                       const ExrWindows& b, texel::Size shown);

/// A sentence on how the two are lined up, where there is something to say.
QStringList canvasNote(const io::ImageFile& a, const io::ImageFile& b);

/// Transparent if it has alpha, unless it is to be opaque.
texel::Image blackImage(texel::Size size, const texel::Format& format, bool isOpaque);

/// The image at its origin within the canvas. The rest is 0, but opaque if the image has no alpha.
texel::Surface placedOn(const texel::Engine& engine, const texel::Surface& image, texel::Rect canvas);

/// The same for the result of steps, unless they have taken it from its source's place.
texel::Surface resultPlacedOn(const texel::Engine& engine, const texel::Surface& result, texel::Rect source,
                              std::optional<texel::Rect> canvas);

} // namespace texelview
