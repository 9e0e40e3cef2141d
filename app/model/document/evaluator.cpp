#include "model/document/evaluator.h"

#include "model/document/preview.h"

#include <condition_variable>

namespace texelview {

using namespace texel;

namespace {

/// Gives the cores to the preview's frame, and the slider time to move again, before the long run.
void pause(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(80), [] { return false; });
}

} // namespace

Surface Evaluator::uploaded(const LoadedImage& image) const {
    if (const auto changed = source_ ? image.source->changedSince(revision_) : std::nullopt)
        return engine_.update(source_, image.file.image.part(*changed), {changed->x, changed->y});
    const Surface ahead = image.uploadOn(engine_);
    return ahead ? ahead : engine_.upload(image.file.image);
}

void Evaluator::run(const LoadedImage& image, const io::Recipe& recipe, QRectF visible,
                    const std::stop_token& stop, const std::function<void(const Progress&)>& report) {
    if (!source_ || image.stamp != revision_) {
        const DisplayImage marked =
            image.marked ? DisplayImage::of(engine_.upload(image.marked)) : DisplayImage{};
        source_ = uploaded(image);
        revision_ = image.stamp;
        report({.original = DisplayImage::of(source_), .marked = marked});
    }
    const bool isSlow = needsPreview(engine_, source_.size(), recipe);
    if (isSlow) {
        report({.preview = makePreview(engine_, preview_, source_, recipe, visible)});
        pause(stop);
    }
    // A run that is over in a moment is left to finish, or a steady drag would show nothing.
    report({.run = exact_.run(source_, recipe.steps,
                              {.light = recipe.light, .stop = isSlow ? stop : std::stop_token{}})});
}

} // namespace texelview
