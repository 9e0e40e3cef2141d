#include "core/steps/preview.h"

#include <texel/view.h>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

/// The most pixels that any step of a preview makes.
constexpr double pixelBudget = 1.5e6;

/// A reduced copy has other frequencies. A part has the same ones, less finely. The last step is the
/// spectrum.
Surface spectrumOfTheMiddle(const Engine& engine, const Surface& source, std::span<const Step> steps,
                            Light light) {
    const Size whole = resultSize(source.size(), steps);
    const double share = std::min(1.0, std::sqrt(pixelBudget / 4 / double(whole.pixels())));
    const double width = std::ceil(whole.width * share);
    const double height = std::ceil(whole.height * share);
    std::vector cropped(steps.begin(), steps.end());
    cropped.insert(cropped.end() - 1,
                   makeStep(StepKind::Crop, {width, height, std::floor((whole.width - width) / 2),
                                             std::floor((whole.height - height) / 2)}));
    return engine.run(source, cropped, {.light = light});
}

} // namespace

bool needsPreview(const Engine& engine, Size source, const io::Recipe& recipe) {
    return estimatedCoreSeconds(source, recipe.steps) / engine.capabilities().speed > 0.05;
}

DisplayImage makePreview(const Engine& engine, Pipeline& pipeline, const Surface& source,
                         const io::Recipe& recipe, QRectF visible) {
    const auto shrinkFor = [&](Size size) {
        return std::max(1.0,
                        std::sqrt(double(size.pixels()) * visible.width() * visible.height() / pixelBudget));
    };
    const std::span all(recipe.steps);
    const int done = effectsOf(source.size(), all).lastSpectrum.value_or(-1) + 1;
    const Surface start =
        done > 0 ? spectrumOfTheMiddle(engine, source, all.first(done), recipe.light)
                 : reduced(engine, source, int(std::ceil(std::log2(shrinkFor(source.size())) - 0.25)));
    const Format& kind = (done > 0 ? start : source).format();
    Size full = resultSize(source.size(), all.first(done));
    Size small = start.size();
    std::vector<Step> steps;
    for (const Step& step : all.subspan(done)) {
        if (!step.enabled)
            continue;
        const Size after = resultSize(full, {&step, 1});
        const double shrink = std::exp2(std::ceil(std::log2(shrinkFor(after)) - 0.25));
        const Size wanted{int(std::ceil(after.width / shrink)), int(std::ceil(after.height / shrink))};
        steps.push_back(stepForCopy(step, {full, small, wanted}));
        // The copy is floats, which would be kept from ringing where the image itself is not.
        if (!step.filter && !kind.isData() && !traitsOf(kind.depth).isFloat)
            steps.back().filter = describe(steps.back().kind).filter;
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
    const RunOptions options{recipe.light, kind.depth, Rect{part.x(), part.y(), part.width(), part.height()}};
    // The reduced copy has 1 for the type's white, and knows nothing of the file's.
    const bool hasOwnWhite = kind.storedWhite != 0;
    const Surface result = pipeline.run(start, steps, options).surface;
    Format format = result.format();
    format.storedWhite = kind.storedWhite;
    return {hasOwnWhite ? engine.upload(engine.download(result).withFormat(format)) : result,
            full,
            {part.x() / width, part.y() / height, part.width() / width, part.height() / height},
            false};
}

} // namespace texelview
