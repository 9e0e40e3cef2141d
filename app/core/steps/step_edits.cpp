#include "core/steps/step_edits.h"
#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <cmath>

namespace texelview {

using namespace texel;

std::optional<Size> sizeBefore(Size source, std::span<const Step> steps, int index) {
    try {
        return resultSize(source, steps.first(index));
    } catch (const Error&) {
        return {};
    }
}

Rect rectangleOf(const Step& step) {
    return {int(step.number("x")), int(step.number("y")), int(step.number("width")),
            int(step.number("height"))};
}

Step withRectangle(Step step, Rect rectangle, Size input) {
    const auto [x, y, width, height] = rectangle;
    for (const auto& [name, value] : {std::pair{"x", x}, {"y", y}, {"width", width}, {"height", height}})
        step.set(name, double(value));
    return stepFittedTo(step, input);
}

StepKind stepWithTool(ImageTool tool) {
    return std::ranges::find(stepCatalog(), tool, &StepInfo::tool)->kind;
}

StepFailure blame(Size source, std::span<const Step> steps, const QString& message,
                  const KernelReport* kernel) {
    if (kernel) {
        const auto own = std::ranges::find_if(steps, [&](const Step& step) {
            return step.enabled && step.parameters == kernel->step.parameters;
        });
        const QString names = "cuda: " + Path(kernel->step.file()).name().shown() + ": ";
        if (own != steps.end() && message.startsWith(names)) {
            const QString cause = message.mid(names.size());
            // It may start with a header's name.
            return {int(own - steps.begin()),
                    (cause.section(' ', 0, 0).contains('.') ? cause : capitalized(cause)) + '.'};
        }
    }

    // What cannot even be planned is certain. Otherwise the message names the step, or it is the last.
    std::optional<int> named;
    int index = 0;
    for (int i = 0; i < std::ssize(steps); ++i) {
        if (!steps[i].enabled)
            continue;
        index = i;
        if (!named && message.startsWith(io::text(describe(steps[i].kind).name) + ": "))
            named = i;
        try {
            effectsOf(source, steps.first(i + 1));
        } catch (const Error&) {
            named = i;
            break;
        }
    }
    index = named.value_or(index);
    QString cause = named ? message.section(": ", 1) : message;
    return {index, capitalized(cause) + '.'};
}

std::shared_ptr<const KernelReport> failedKernelOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const KernelError& error) {
        return error.report;
    } catch (...) {
        return {};
    }
}

Cast Cast::of(const Step& balance) {
    const auto stops = [&](int channel) { return std::log2(std::max(balance.numbers()[channel], 1e-6)); };
    return {50 * (stops(0) - stops(2)), 100 * ((stops(0) + stops(2)) / 2 - stops(1))};
}

std::vector<double> Cast::gains() const {
    std::vector gains{std::exp2(temperature / 100), std::exp2(-tint / 100), std::exp2(-temperature / 100)};
    const std::array weights = luminanceOf(identityMatrix);
    const double luminance = weights[0] * gains[0] + weights[1] * gains[1] + weights[2] * gains[2];
    for (double& gain : gains)
        gain = QString::number(gain / luminance, 'g', 5).toDouble();
    return gains;
}

std::optional<std::vector<double>> gainsToGrey(const std::array<double, 3>& color) {
    if (!std::ranges::all_of(color, [](double value) { return value > 0 && std::isfinite(value); }))
        return {};
    return Cast::of(makeStep("balance",
                             {{"red", color[1] / color[0]}, {"green", 1.0}, {"blue", color[1] / color[2]}}))
        .gains();
}

} // namespace texelview
