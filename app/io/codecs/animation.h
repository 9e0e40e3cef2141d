#pragma once

#include <texel/image.h>
#include <texel/memory.h>

#include <map>
#include <span>

namespace texelview::io {

/// What happens to a frame's area before the next frame is drawn.
enum class Disposal { Keep, Clear, Restore };

struct AnimationFrame {
    texel::Rect area;
    /// Laid over what is there instead of replacing it.
    bool blend = true;
    Disposal disposal = Disposal::Keep;
    std::optional<double> milliseconds;
};

/// Whether the transparent canvas may show in the last of these frames even if all are opaque.
bool mayShowCanvas(texel::Size canvas, std::span<const AnimationFrame> frames);

/// Draws frames over each other. After keepPlaces() it remembers the canvas at some of them, within
/// the memory budget, so that a step either way starts close by.
class AnimationPlayer {
public:
    /// Fills an image of a frame's size.
    using Decode = std::function<void(int index, texel::Image& pixels)>;

    /// Leaves the canvas as it looks during the last of the frames, which always start with the same one.
    void play(texel::Image& canvas, std::span<const AnimationFrame> frames, const Decode& decode);
    void keepPlaces() { keepsPlaces_ = true; }

private:
    void remember(int next, int last, const texel::Image& canvas);

    bool keepsPlaces_ = false;
    /// The canvas that a frame is drawn on.
    std::map<int, texel::Kept<texel::Image>> before_;
};

} // namespace texelview::io
