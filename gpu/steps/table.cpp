#include "base/table.h"
#include "plan/step_definition.h"
#include "texel/error.h"

#include <algorithm>

namespace texel {
namespace detail {

// A step's place here is its StepKind, so a new one goes at the end.
// clang-format off
using StepTable = TableOf<StepDefinition
    , class CopyStep
    , class ScaleStep
    , class ResizeStep
    , class RotateStep
    , class BlurStep
    , class SharpenStep
    , class FlipStep
    , class CropStep
    , class GainStep
    , class CurveStep
    , class LutStep
    , class WindowStep
    , class AddStep
    , class DifferenceStep
    , class BlendStep
    , class MedianStep
    , class ToneMapStep
    , class ExposureStep
    , class BalanceStep
    , class SaturationStep
    , class LevelsStep
    , class ConvertStep
    , class FitStep
    , class CropRatioStep
    , class StraightenStep
    , class ErodeStep
    , class DilateStep
    , class BilateralStep
    , class KernelStep
    , class SobelStep
    , class ThresholdStep
    , class FormulaStep
    , class SpectrumStep
    , class ProjectStep
    , class CudaStep
>;
// clang-format on

const StepDefinition& definitionOf(StepKind kind) {
    if (std::size_t(kind) >= StepTable::entries().size())
        throw Error("there is no kind of step " + std::to_string(int(kind)));
    return *StepTable::entries()[std::size_t(kind)];
}

} // namespace detail

std::span<const StepInfo> stepCatalog() {
    static const std::vector<StepInfo> catalog = [] {
        std::vector<StepInfo> all;
        for (const detail::StepDefinition* definition : detail::StepTable::entries()) {
            StepInfo& info = all.emplace_back(definition->describe());
            info.kind = StepKind(all.size() - 1);
            info.group = definition->group();
            info.syntax = info.parameters.empty() ? Syntax::None : info.syntax;
        }
        return all;
    }();
    return catalog;
}

bool StepInfo::has(ParameterType type) const {
    return std::ranges::count(parameters, type, &ParameterInfo::type) > 0;
}

int StepInfo::numberCount() const {
    return int(std::ranges::count_if(parameters, &ParameterInfo::isNumeric));
}

const StepInfo& describe(StepKind kind) {
    detail::definitionOf(kind);
    return stepCatalog()[std::size_t(kind)];
}

StepKind stepKindNamed(std::string_view name) {
    const auto found = std::ranges::find(stepCatalog(), name, &StepInfo::name);
    if (found == stepCatalog().end())
        throw Error("there is no step \"" + std::string(name) + '"');
    return found->kind;
}

} // namespace texel
