#include "core/steps/families.h"

#include "base/messages.h"
#include "core/steps/step_edits.h"

#include <numeric>

namespace texelview {

using namespace texel;

std::vector<StepKind> familyOf(StepKind kind) {
    if (describe(kind).action == StepAction::Rescale)
        return {StepKind::Resize, StepKind::Scale, stepKindNamed("fit")};
    if (describe(kind).action == StepAction::Crop)
        return {StepKind::Crop, stepWithTool(ImageTool::Shape)};
    return {kind};
}

QString wayOf(StepKind kind) {
    switch (kind) {
    case StepKind::Resize: return Text::tr("to a size");
    case StepKind::Scale: return Text::tr("by a factor");
    case StepKind::Crop: return Text::tr("to a rectangle");
    default:
        return describe(kind).action == StepAction::Crop ? Text::tr("to a ratio") : Text::tr("to fit within");
    }
}

Step asKind(const Step& step, StepKind kind, Size input) {
    Step next = stepToStartWith(kind, input);
    std::tie(next.filter, next.edge) = std::tie(step.filter, step.edge);
    const auto [width, height] = sizeBefore(input, {&step, 1}, 1).value_or(input);
    if (kind == StepKind::Crop)
        return withRectangle(next, {(input.width - width) / 2, (input.height - height) / 2, width, height},
                             input);
    const double factor = double(width) / input.width;
    const bool keepsShape = std::abs(factor * input.height - height) <= 1;
    const double common = std::gcd(width, height);
    if (kind == StepKind::Scale)
        next.setNumbers({factor, keepsShape ? factor : double(height) / input.height});
    else if (kind == StepKind::Resize)
        next.setNumbers({double(width), keepsShape ? 0.0 : height});
    else if (describe(kind).action == StepAction::Rescale)
        next.setNumbers(std::vector<double>(2, std::max(width, height)));
    else if (std::max(width, height) / common < 20)
        next.setNumbers({width / common, height / common, 1});
    else
        next.setNumbers({double(width) / height, 1, 1});
    return next;
}

std::vector<StepKind> everydaySteps() {
    std::vector<StepKind> kinds;
    for (const char* name :
         {"crop", "resize", "rotate", "exposure", "balance", "curve", "saturation", "sharpen", "blur"})
        kinds.push_back(stepKindNamed(name));
    return kinds;
}

} // namespace texelview
