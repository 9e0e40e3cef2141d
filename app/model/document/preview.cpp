#include "model/document/preview.h"

#include "model/batch/backend_choice.h"
#include "model/document/step_edits.h"

#include <texel/view.h>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

/// The most pixels that any step of a preview makes.
constexpr double pixelBudget = 1.5e6;

/// The step as it applies to a copy of size `small`, where the real image goes from `before` to `after`.
Step inMiniature(Step step, Size before, Size after, Size small, double shrink) {
    const double ratio = double(small.width) / before.width;
    switch (step.kind) {
    case StepKind::Scale:
    case StepKind::Resize:
        step.kind = StepKind::Resize;
        step.values = {std::ceil(after.width / shrink), std::ceil(after.height / shrink)};
        break;
    case StepKind::Blur:
    case StepKind::Sharpen: step.values[0] *= ratio; break;
    case StepKind::Crop: {
        const auto scaled = [&](int i) { return int(std::lround(step.values[i] * ratio)); };
        return withCrop(step, {scaled(2), scaled(3), scaled(0), scaled(1)}, small);
    }
    default: break;
    }
    if (const SecondImage second = step.secondImage()) {
        // The second image only has to look right for a moment, and nearest reads the least of it.
        Step resize = makeStep(StepKind::Resize, {double(small.width), double(small.height)});
        resize.filter = Filter::Nearest;
        step.image = std::make_shared<const Image>(Engine::cpu().process(second.pixels(), {&resize, 1}));
        step.reloadableImage = nullptr;
    }
    return step;
}

} // namespace

bool needsPreview(const Engine& engine, Size source, const io::Recipe& recipe) {
    return !engine.isCuda() && estimatedCpuSeconds(source, recipe.steps) > 0.05;
}

DisplayImage makePreview(const Engine& engine, Pipeline& pipeline, const Surface& source,
                         const io::Recipe& recipe, QRectF visible) {
    const auto shrinkFor = [&](Size size) {
        return std::max(1.0,
                        std::sqrt(double(size.pixels()) * visible.width() * visible.height() / pixelBudget));
    };
    const Surface start = reduced(engine, source, int(std::ceil(std::log2(shrinkFor(source.size())) - 0.25)));
    Size full = source.size();
    Size small = start.size();
    std::vector<Step> steps;
    for (const Step& step : recipe.steps) {
        if (!step.enabled)
            continue;
        const Size after = resultSize(full, {&step, 1});
        steps.push_back(
            inMiniature(step, full, after, small, std::exp2(std::ceil(std::log2(shrinkFor(after)) - 0.25))));
        small = resultSize(small, {&steps.back(), 1});
        full = after;
    }

    const double width = small.width;
    const double height = small.height;
    const QRect part =
        QRectF(visible.x() * width, visible.y() * height, visible.width() * width, visible.height() * height)
            .toAlignedRect()
            .adjusted(-1, -1, 1, 1) &
        QRect(0, 0, small.width, small.height);
    const RunOptions options{recipe.light, source.format().depth,
                             Rect{part.x(), part.y(), part.width(), part.height()}};
    return {pipeline.run(start, steps, options).surface,
            full,
            {part.x() / width, part.y() / height, part.width() / width, part.height() / height},
            false};
}

} // namespace texelview
