#include "core/steps/evaluator.h"
#include "core/effects/step_changes.h"
#include "core/stacks/projection.h"
#include "io/recipes/kernel_files.h"
#include <utility>

#include "core/steps/preview.h"

namespace texelview {

using namespace texel;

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
    const auto [stack, rest] = projected(engine_, image, steps, stop);
    if (!projects(steps))
        projection_ = {};
    else if (!projection_.first || std::as_const(projection_.first).row(0) != stack.onHost.row(0))
        projection_ = {stack.onHost, stack.on(engine_)};
    const Surface& input = projects(steps) ? projection_.second : source_;
    const io::Recipe& recipe = recipe_ = io::withImagesLike(rest, stack.part);
    const io::Recipe geometry = linesUp ? movingStepsOf(steps, source_.size()) : io::Recipe{};
    // Nobody knows how long a user's kernel takes, nor what it would do to a small copy.
    const bool hasKernel = std::ranges::any_of(
        recipe.steps, [](const Step& step) { return step.enabled && io::isUserKernel(step); });
    const bool isSlow = hasKernel || needsPreview(engine_, input.size(), recipe);
    // A live image keeps its last result instead, or it would flicker.
    if (isSlow && !hasKernel && visible && !canvas_ && !isUpdate) {
        const DisplayImage preview = makePreview(engine_, preview_, input, recipe, *visible);
        Pipeline once(engine_, 0);
        Progress early{.preview = preview};
        if (!geometry.steps.empty())
            early.linedUp = makePreview(engine_, once, source_, geometry, *visible);
        return report(early);
    }
    // A run that is over in a moment is left to finish, or a steady drag would show nothing.
    Progress done;
    done.run =
        exact_.run(input, recipe.steps, {.light = recipe.light, .stop = isSlow ? stop : std::stop_token{}});
    done.run.surface =
        placedOn(engine_, done.run.surface, placeOf(source_), isWhole ? canvas_ : std::nullopt);
    if (!geometry.steps.empty())
        done.linedUp =
            DisplayImage::of(linedUp_.run(source_, geometry.steps, {.light = recipe.light}).surface);
    report(done);
}

} // namespace texelview
