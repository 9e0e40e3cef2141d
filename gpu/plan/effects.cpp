// What steps would do to an image, read from their plan without running it.
#include "plan/plan.h"

#include <algorithm>

namespace texel {

using namespace detail;

namespace {

bool selects(const Pass& pass) {
    if (const auto* resample = std::get_if<Resample>(&pass.operation))
        return resample->x.kernel == Kernel::Nearest && resample->y.kernel == Kernel::Nearest;
    if (const auto* rotate = std::get_if<Rotate>(&pass.operation))
        return rotate->filter == Filter::Nearest;
    const auto* filter = std::get_if<Neighbourhood>(&pass.operation);
    return movesPixels(pass) || (filter && filter->onlySelects);
}

} // namespace

StepEffects effectsOf(Size source, std::span<const Step> steps) {
    const PassPlan plan = makePlan(source, {}, {}, steps, {});
    const auto last = std::find_if_not(plan.passes.rbegin(), plan.passes.rend(), movesPixels);

    return {last == plan.passes.rend(), plan.keepsPlaces, last != plan.passes.rend() && last->seesNonFinite(),
            plan.lastSpectrum, plan.toSource};
}

bool onlySelects(Size size, const Format& format, std::span<const Step> steps) {
    return std::ranges::all_of(makePlan(size, format, {}, steps, {}).passes, selects);
}

bool neverOvershoots(Size size, const Format& format, std::span<const Step> steps) {
    return std::ranges::all_of(makePlan(size, format, {}, steps, {}).passes, [](const Pass& pass) {
        const auto* filter = std::get_if<Resample>(&pass.operation);
        const bool blurs = filter && filter->x.kernel == Kernel::Gaussian &&
                           filter->y.kernel == Kernel::Gaussian && !pass.sharpening;
        return blurs || pass.limitsRinging || selects(pass);
    });
}

bool keepsUnits(std::span<const Step> steps) {
    return std::ranges::none_of(steps, [](const Step& step) {
        const StepAction action = describe(step.kind).action;
        return step.enabled && (action == StepAction::Compute || action == StepAction::ConvertColor);
    });
}

Format resultFormat(Size size, const Format& format, std::span<const Step> steps) {
    return makePlan(size, format, {}, steps, {}).format;
}

} // namespace texel
