#include "io/codecs/video/kept_frames.h"

#include <algorithm>

namespace texelview::io {

int KeptFrames::roomFor(const texel::Engine& engine, std::size_t bytes) {
    const std::size_t share = std::min<std::size_t>(engine.budget().limit() / 4, 1 << 30);
    return int(std::clamp<std::size_t>(share / bytes, 4, 128));
}

std::optional<DecodedFrame> KeptFrames::find(const texel::Engine& engine, int frame) {
    const std::scoped_lock lock(mutex_);
    const auto found = engine == engine_ ? frames_.find(frame) : frames_.end();
    const auto kept = found == frames_.end() ? nullptr : found->second.get();
    return kept ? std::optional(*kept) : std::nullopt;
}

void KeptFrames::keep(int frame, const DecodedFrame& decoded, int wanted) {
    const texel::Engine& engine = decoded.pixels.engine();
    const std::scoped_lock lock(mutex_);
    if (engine != engine_)
        frames_.clear();
    engine_ = engine;
    frames_[frame] = {engine.budget(), std::make_shared<const DecodedFrame>(decoded), decoded.pixels.bytes()};
    while (std::ssize(frames_) > roomFor(engine, decoded.pixels.bytes())) {
        const auto last = std::prev(frames_.end());
        frames_.erase(wanted - frames_.begin()->first > last->first - wanted ? frames_.begin() : last);
    }
}

} // namespace texelview::io
