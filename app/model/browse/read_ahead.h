#pragma once

#include "core/sources/frame_cache.h"
#include "model/view/stage.h"

namespace texelview {

/// Reads the images that browsing may come to next, and draws the frames that would show them.
class ReadAhead : public Activity {
    Q_OBJECT

public:
    struct Forecast {
        /// The likeliest first. Each has a request for each of `documents`.
        QList<std::vector<ImageRequest>> places;
        std::vector<const Document*> documents;
        /// As it will be on arriving.
        ViewState view;
        texel::Size frameSize;
        texel::Look look;
    };

    explicit ReadAhead(Stage& stage);

    void prepare(const Forecast& forecast);
    void cancel();
    std::optional<Frame> find(const ImageRequest& request) { return cache_.find(request); }

private:
    void read();
    void draw();

    Stage& stage_;
    Forecast forecast_;
    std::optional<texel::Engine> engine_;
    /// Small images cost little memory but an array each.
    FrameCache cache_{48};
    /// Not during a drag, which would outdate each frame at once.
    Delay pause_{50, [this] { draw(); }};
    LatestJob reading_;
    LatestJob drawing_;
};

} // namespace texelview
