#include "model/document/evaluator.h"

#include "model/compare/canvas.h"
#include "model/document/preview.h"

#include <condition_variable>

namespace texelview {

using namespace texel;

namespace {

/// The steps that move pixels, less any last ones that only scale evenly: the view does that, and the
/// original keeps its detail.
io::Recipe geometryOf(io::Recipe recipe, Size source) {
    auto& steps = recipe.steps;
    if (effectsOf(source, steps).lastSpectrum)
        return {};
    std::erase_if(steps, [](const Step& step) { return !step.enabled || reachOf(step); });
    while (!steps.empty() && describe(steps.back().kind).filter &&
           describe(steps.back().kind).tool == ImageTool::None) {
        const Size before = resultSize(source, std::span(steps).first(steps.size() - 1));
        const Size after = resultSize(source, steps);
        if (std::abs(double(after.width) * before.height / before.width - after.height) > 1)
            break;
        steps.pop_back();
    }
    return recipe;
}

/// Gives the cores to the preview's frame, and the slider time to move again, before the long run.
void pause(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(80), [] { return false; });
}

} // namespace

Surface Evaluator::uploaded(const LoadedImage& image) const {
    const Surface ahead = image.uploadOn(engine_);
    return ahead ? ahead : engine_.upload(image.fileOnHost().image);
}

void Evaluator::run(const LoadedImage& image, const io::Recipe& steps, bool isWhole, bool linesUp,
                    QRectF visible, const std::stop_token& stop,
                    const std::function<void(const Progress&)>& report) {
    const bool isUpdate = source_ && image.stamp != revision_;
    if (!source_ || image.stamp != revision_) {
        source_ = uploaded(image);
        revision_ = image.stamp;
        const DisplayImage original =
            DisplayImage::of(canvas_ ? placedOn(engine_, source_, *canvas_) : source_);
        report({.original = original});
    }
    const io::Recipe& recipe = recipe_ = io::withImagesLike(steps, image.part());
    const io::Recipe geometry = linesUp ? geometryOf(recipe, source_.size()) : io::Recipe{};
    const bool isSlow = needsPreview(engine_, source_.size(), recipe);
    // A live image keeps its last result instead, or it would flicker.
    if (isSlow && !canvas_ && !isUpdate) {
        const DisplayImage preview = makePreview(engine_, preview_, source_, recipe, visible);
        Pipeline once(engine_, 0);
        Progress early{.preview = preview};
        if (!geometry.steps.empty())
            early.linedUp = makePreview(engine_, once, source_, geometry, visible);
        report(early);
        pause(stop);
    }
    // A run that is over in a moment is left to finish, or a steady drag would show nothing.
    Progress done;
    done.run =
        exact_.run(source_, recipe.steps, {.light = recipe.light, .stop = isSlow ? stop : std::stop_token{}});
    done.run.surface =
        resultPlacedOn(engine_, done.run.surface, placeOf(source_), isWhole ? canvas_ : std::nullopt);
    if (!geometry.steps.empty())
        done.linedUp =
            DisplayImage::of(linedUp_.run(source_, geometry.steps, {.light = recipe.light}).surface);
    report(done);
}

} // namespace texelview
