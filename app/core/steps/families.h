#pragma once

#include <texel/step.h>

#include <QString>

namespace texelview {

// Steps that do one job in several ways, and so share a card: Resize, and Crop.

/// The kind that names the card comes first. A step without such kin has only itself.
std::vector<texel::StepKind> familyOf(texel::StepKind kind);
/// What sets it apart within its family: "by a factor".
QString wayOf(texel::StepKind kind);
/// Another of the step's family, which comes as near to its result as it can.
texel::Step asKind(const texel::Step& step, texel::StepKind kind, texel::Size input);
/// The steps that most pictures need, in the order in which they are offered.
std::vector<texel::StepKind> everydaySteps();

} // namespace texelview
