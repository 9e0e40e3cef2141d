#include "core/steps/shared_steps.h"

#include "base/messages.h"
#include "core/steps/step_edits.h"

namespace texelview {

using namespace texel;

namespace {

/// With the size of the image that reached it where it was set.
struct SizedStep {
    Step step;
    Size input;
};

bool isRectangle(const Step& step) {
    return describe(step.kind).tool == ImageTool::Rectangle;
}

std::vector<SizedStep> sized(const io::Recipe& recipe, Size source) {
    std::vector<SizedStep> steps;
    steps.reserve(recipe.steps.size());
    for (int i = 0; const Step& step : recipe.steps)
        steps.push_back({step, sizeBefore(source, recipe.steps, i++).value_or(source)});
    return steps;
}

Rect carried(Rect crop, Size from, Size to) {
    const bool turns = (from.width > from.height && to.width < to.height) ||
                       (from.width < from.height && to.width > to.height);
    const double share = std::max(double(crop.width) / from.width, double(crop.height) / from.height);
    const Size shape = turns ? Size{crop.height, crop.width} : crop.size();
    const double factor = share * std::min(double(to.width) / shape.width, double(to.height) / shape.height);
    const Size size{int(std::lround(shape.width * factor)), int(std::lround(shape.height * factor))};
    // It leaves the same share of what it cuts off on each side.
    const auto start = [](int old, int oldRoom, int room) {
        return oldRoom > 0 ? int(std::lround(double(old) * room / oldRoom)) : room / 2;
    };
    return {start(crop.x, from.width - crop.width, to.width - size.width),
            start(crop.y, from.height - crop.height, to.height - size.height), size.width, size.height};
}

std::vector<Step> fittedTo(Size source, const std::vector<SizedStep>& wanted, bool prefersPixels) {
    std::vector<Step> steps;
    for (const auto& [step, from] : wanted) {
        const Size to = sizeBefore(source, steps, int(steps.size())).value_or(source);
        const bool stays =
            !isRectangle(step) || from == to || (prefersPixels && stepFittedTo(step, to) == step);
        steps.push_back(stays ? step : withRectangle(step, carried(rectangleOf(step), from, to), to));
    }
    return steps;
}

bool doSameJob(const Step& a, const Step& b) {
    const StepAction action = describe(a.kind).action;
    return a.kind == b.kind || (action == describe(b.kind).action &&
                                (action == StepAction::Crop || action == StepAction::Rescale));
}

} // namespace

bool SharedSteps::dependOnSize() const {
    return std::ranges::any_of(recipe.steps, isRectangle);
}

io::Recipe SharedSteps::after(const io::Recipe& own, Size size) const {
    if (own.hasActiveSteps() && recipe.hasActiveSteps() && own.light != recipe.light)
        refuse(Text::tr("Some of the steps work on linear light and others on encoded values, so they cannot "
                        "run together."));
    std::vector<SizedStep> steps = sized(own, size);
    const Size reached = sizeBefore(size, own.steps, int(own.steps.size())).value_or(size);
    std::ranges::copy(sized(recipe, setOn == Size{} ? reached : setOn), std::back_inserter(steps));
    return {fittedTo(size, steps, prefersPixels), own.hasActiveSteps() ? own.light : recipe.light};
}

io::Recipe SharedSteps::mergedInto(const io::Recipe& own, const io::Recipe& earlier, Size size) const {
    std::vector<SizedStep> kept = sized(own, size);
    std::erase_if(kept,
                  [&](const SizedStep& each) { return std::ranges::count(earlier.steps, each.step) > 0; });
    std::vector<SizedStep> given = sized(recipe, setOn);
    std::vector<SizedStep> steps;
    for (const SizedStep& each : kept) {
        const auto doesItsJob = [&](const SizedStep& other) { return doSameJob(each.step, other.step); };
        if (io::setsFraming(each.step))
            std::erase_if(given, doesItsJob);
        if (std::ranges::none_of(given, doesItsJob))
            steps.push_back(each);
    }
    steps.insert(steps.end(), given.begin(), given.end());
    return {fittedTo(size, steps, prefersPixels), recipe.light};
}

} // namespace texelview
