#pragma once

#include <texel/view.h>

#include <algorithm>

namespace texelview {

/// All that decides a frame's pixels.
struct FrameRequest {
    texel::Engine engine;
    texel::Size size;
    std::vector<texel::Pane> panes;
    texel::Look look;

    texel::Surface render() const { return renderView(engine, size, panes, look); }
    bool operator==(const FrameRequest&) const = default;
};

/// Frames that were drawn before they were asked for.
class FramesAhead {
public:
    void add(const FrameRequest& request, const texel::Surface& frame) {
        frames_.emplace_back(request, frame);
    }

    /// Empty if it has not been drawn.
    texel::Surface find(const FrameRequest& request) const {
        const auto found = std::ranges::find(frames_, request, &Entry::first);
        return found == frames_.end() ? texel::Surface{} : found->second;
    }

    void keepOnly(const std::vector<FrameRequest>& wanted) {
        std::erase_if(frames_,
                      [&](const Entry& entry) { return std::ranges::count(wanted, entry.first) == 0; });
    }

private:
    using Entry = std::pair<FrameRequest, texel::Surface>;
    std::vector<Entry> frames_;
};

} // namespace texelview
