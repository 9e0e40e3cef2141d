#include "core/steps/evaluator.h"

#include "core/steps/preview.h"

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
    while (!steps.empty() && describe(steps.back().kind).action == StepAction::Rescale) {
        const Size before = resultSize(source, std::span(steps).first(steps.size() - 1));
        const Size after = resultSize(source, steps);
        if (std::abs(double(after.width) * before.height / before.width - after.height) > 1)
            break;
        steps.pop_back();
    }
    return recipe;
}

} // namespace

void Evaluator::run(const Request& request, const std::stop_token& stop,
                    const std::function<void(const Progress&)>& report) {
    const auto& [image, steps, isWhole, linesUp, visible] = request;
    const bool isUpdate = source_ && image.revision != revision_;
    if (!source_ || image.revision != revision_) {
        source_ = image.on(engine_);
        revision_ = image.revision;
        const DisplayImage original =
            DisplayImage::of(canvas_ ? placedOn(engine_, source_, *canvas_) : source_);
        report({.original = original});
    }
    const io::Recipe& recipe = recipe_ = io::withImagesLike(steps, image.part);
    const io::Recipe geometry = linesUp ? geometryOf(recipe, source_.size()) : io::Recipe{};
    const bool isSlow = needsPreview(engine_, source_.size(), recipe);
    // A live image keeps its last result instead, or it would flicker.
    if (isSlow && visible && !canvas_ && !isUpdate) {
        const DisplayImage preview = makePreview(engine_, preview_, source_, recipe, *visible);
        Pipeline once(engine_, 0);
        Progress early{.preview = preview};
        if (!geometry.steps.empty())
            early.linedUp = makePreview(engine_, once, source_, geometry, *visible);
        return report(early);
    }
    // A run that is over in a moment is left to finish, or a steady drag would show nothing.
    Progress done;
    done.run =
        exact_.run(source_, recipe.steps, {.light = recipe.light, .stop = isSlow ? stop : std::stop_token{}});
    done.run.surface =
        placedOn(engine_, done.run.surface, placeOf(source_), isWhole ? canvas_ : std::nullopt);
    if (!geometry.steps.empty())
        done.linedUp =
            DisplayImage::of(linedUp_.run(source_, geometry.steps, {.light = recipe.light}).surface);
    report(done);
}

} // namespace texelview
