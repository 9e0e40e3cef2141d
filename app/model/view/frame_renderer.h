#pragma once

#include "base/job_queue.h"
#include "core/panes/scene.h"
#include "core/view/frame_request.h"

namespace texelview {

/// The zoom from which there is room to write a pixel's values on it, at a desktop scale of 1.
constexpr double valuesZoom = 48;

/// A scene, drawn.
struct RenderedFrame {
    Scene scene;
    std::optional<texel::Engine> engine;
    /// Either the one, still on the GPU, or the other.
    texel::Surface surface;
    texel::Image image;
    /// For each pane, at high zoom, its visible pixels.
    std::vector<texel::Image> pixels;
};

/// The frame's scene has the automatic ranges that it was drawn with.
RenderedFrame renderFrame(const texel::Engine& engine, Scene scene, const texel::Look& look,
                          bool keepOnDevice);

/// Draws scenes in the background.
class FrameRenderer : public Activity {
    Q_OBJECT

public:
    explicit FrameRenderer(const FramesAhead& ahead);

    /// Does nothing if the frame would be the same as the last one asked for.
    void request(const texel::Engine& engine, const Scene& scene, const texel::Look& look, bool keepOnDevice,
                 bool isUrgent = false);

signals:
    void ready(const texelview::RenderedFrame& frame);
    void failed(const std::exception_ptr& failure);

private:
    struct Request {
        texel::Engine engine;
        Scene scene;
        texel::Look look;
        bool keepOnDevice;
        bool operator==(const Request&) const = default;
    };
    const FramesAhead& ahead_;
    std::optional<Request> last_;
    LatestJob job_;
};

} // namespace texelview
