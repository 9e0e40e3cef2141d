#pragma once

#include <texel/view.h>

#include <algorithm>
#include <vector>

namespace texelview {

/// All that decides a frame's pixels.
struct Drawing {
    texel::Engine engine;
    texel::Size size;
    std::vector<texel::Pane> panes;
    texel::Look look;

    texel::Surface render() const { return renderView(engine, size, panes, look); }
    bool operator==(const Drawing&) const = default;
};

/// Frames that were drawn before they were asked for.
class FramesAhead {
public:
    void add(const Drawing& drawing, const texel::Surface& frame) { frames_.emplace_back(drawing, frame); }

    /// Empty if it has not been drawn.
    texel::Surface find(const Drawing& drawing) const {
        const auto found = std::ranges::find(frames_, drawing, &Entry::first);
        return found == frames_.end() ? texel::Surface{} : found->second;
    }

    void keepOnly(const std::vector<Drawing>& wanted) {
        std::erase_if(frames_,
                      [&](const Entry& entry) { return std::ranges::count(wanted, entry.first) == 0; });
    }

private:
    using Entry = std::pair<Drawing, texel::Surface>;
    std::vector<Entry> frames_;
};

} // namespace texelview
