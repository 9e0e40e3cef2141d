// What the facade says of a step, which it learns from the step's definition.
#include "plan/step_definition.h"
#include "texel/error.h"

namespace texel {

using detail::definitionOf;

namespace {

Size sizeAfter(const Step& step, Size input) {
    try {
        validate(step);
        if (step.image && step.image->size() != input)
            throw Error("the sizes differ: the image is " + toString(input) + " and " +
                        (step.file().empty() ? "the second" : step.file()) + " is " +
                        toString(step.image->size()));
        return definitionOf(step.kind).sizeAfter(step, input);
    } catch (const Error& error) {
        throw Error(std::string(describe(step.kind).name) + ": " + error.what());
    }
}

} // namespace

const SecondImage& detail::secondImageOf(const Step& step) {
    if (!step.image)
        throw Error(std::string(describe(step.kind).name) + ": its file has not been read: " + step.file());
    return *step.image;
}

Step detail::withSecondImageFor(Step step, const SmallCopy& copy) {
    // It only has to look right for a moment, and nearest reads the least of it.
    Step resize = makeStep(StepKind::Resize, {double(copy.size.width), double(copy.size.height)});
    resize.filter = Filter::Nearest;
    step.image = std::make_shared<const SecondImage>(
        Engine::cpu().process(secondImageOf(step).pixels(), {&resize, 1}));
    return step;
}

Size resultSize(Size source, std::span<const Step> steps) {
    for (const Step& step : steps)
        source = step.enabled ? sizeAfter(step, source) : source;
    return source;
}

std::optional<int> reachOf(const Step& step) {
    validate(step);
    return definitionOf(step.kind).reach(step);
}

bool readsSecondImage(const Step& step) {
    return definitionOf(step.kind).readsSecondImage(step);
}

double estimatedCoreSeconds(Size source, std::span<const Step> steps) {
    constexpr double secondsPerBlurredPixel = 1.2e-8;
    double pixels = 0;
    for (const Step& step : steps) {
        const Size result = resultSize(source, {&step, 1});
        if (step.enabled)
            pixels += double(source.pixels() + result.pixels()) / 2 * definitionOf(step.kind).cost(step);
        source = result;
    }
    return pixels * secondsPerBlurredPixel;
}

Step stepForCopy(const Step& step, const SmallCopy& copy) {
    sizeAfter(step, copy.realSize);
    return definitionOf(step.kind).forCopy(step, copy);
}

Step stepToStartWith(StepKind kind, Size input) {
    return definitionOf(kind).toStartWith(makeStep(kind), checkedSize(input.width, input.height));
}

Step stepFittedTo(const Step& step, Size input) {
    return definitionOf(step.kind).fittedTo(step, checkedSize(input.width, input.height));
}

} // namespace texel
