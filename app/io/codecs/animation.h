#pragma once

#include <texel/image.h>

#include <functional>
#include <span>

namespace texelview::io {

/// What happens to a frame's area before the next frame is drawn.
enum class Disposal { Keep, Clear, Restore };

struct AnimationFrame {
    texel::Rect area;
    /// Laid over what is there instead of replacing it.
    bool blend = true;
    Disposal disposal = Disposal::Keep;
};

/// Whether the transparent canvas may show in the last of these frames even if all are opaque.
bool mayShowCanvas(texel::Size canvas, std::span<const AnimationFrame> frames);

/// Leaves the canvas as it looks during the last frame. `decode` fills an image of a frame's size.
void playAnimation(texel::Image& canvas, std::span<const AnimationFrame> frames,
                   const std::function<void(int index, texel::Image& pixels)>& decode);

} // namespace texelview::io
