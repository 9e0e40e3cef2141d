#include "model/view/frame_renderer.h"

#include <texel/error.h>
#include <utility>

namespace texelview {

using namespace texel;

namespace {

RenderedFrame frameOf(const Surface& drawn, const Engine& engine, const Scene& scene, bool keepOnDevice) {
    RenderedFrame frame{scene, engine, drawn};
    if (!keepOnDevice || !engine.capabilities().hasOwnMemory)
        frame.image = engine.download(std::exchange(frame.surface, {}));
    for (const ScenePane& pane : scene.panes) {
        const DisplayImage& picture = pane.content.picture;
        const Rect visible = pane.visiblePixels();
        const bool wanted = scene.view.showsPixelValues && scene.view.mode != ViewMode::Difference &&
                            !pane.content.isMap && !pane.content.values.look.tint && !visible.empty() &&
                            picture.isExact && pane.zoom() >= valuesZoom;
        frame.pixels.push_back(wanted ? engine.download(picture.surface, visible) : Image{});
    }
    return frame;
}

} // namespace

RenderedFrame renderFrame(const Engine& engine, Scene scene, const Look& look, bool keepOnDevice) {
    std::vector<RangedPane> panes;
    panes.reserve(scene.panes.size());
    for (ScenePane& pane : scene.panes)
        pane.content.listRanged(panes);
    findRanges(engine, panes, scene.view);
    return frameOf(renderView(engine, scene.size, scene.enginePanes(), look), engine, scene, keepOnDevice);
}

FrameRenderer::FrameRenderer(const FramesAhead& ahead) : ahead_(ahead) {
    connect(&job_, &JobQueue::failed, this, &FrameRenderer::failed);
    include({&job_});
}

void FrameRenderer::request(const Engine& engine, const Scene& scene, const Look& look, bool keepOnDevice,
                            bool isUrgent) {
    const Request request{engine, scene, look, keepOnDevice};
    if (request == last_)
        return;
    last_ = request;
    // Only what needs no download from a GPU, which could wait behind other work.
    const bool isInstant = !job_.isRunning() && std::ranges::none_of(scene.panes, [](const ScenePane& pane) {
        return pane.content.values.findsRange || !pane.content.strata.empty();
    }) && (!engine.capabilities().hasOwnMemory || (keepOnDevice && scene.zoom() < valuesZoom));
    if (const Surface drawn = ahead_.find({engine, scene.size, scene.enginePanes(), look});
        drawn && isInstant)
        return emit ready(frameOf(drawn, engine, scene, keepOnDevice));
    if (isUrgent && keepOnDevice && engine.capabilities().hasOwnMemory && !job_.isRunning()) {
        try {
            return emit ready(renderFrame(engine, scene, look, keepOnDevice));
        } catch (const Error&) {
            return emit failed(std::current_exception());
        }
    }
    job_.start([this, request](const JobContext& context) {
        context.deliverAnyway(
            [this, frame = renderFrame(request.engine, request.scene, request.look, request.keepOnDevice)] {
                if (frame.engine == last_->engine)
                    emit ready(frame);
            });
    });
}

} // namespace texelview
