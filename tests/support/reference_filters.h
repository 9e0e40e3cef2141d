#pragma once

#include "support/reference_steps.h"

namespace reference {

/// Of a step that looks at a square around each pixel; empty for any other.
Definition filterDefinition(std::string_view stepName, const Meaning& meaning);

/// Any place, under the step's edge rule.
Pixel pixelAt(const Picture& source, const texel::Step& step, int x, int y);

/// What a formula reads: a channel's straight value at an offset from the pixel.
using Reader = std::function<double(int channel, int dx, int dy)>;
/// For a formula of one expression, written out in C++.
Definition formulaDefinition(const std::function<double(const Reader& at, int channel, int x, int y)>& value);

} // namespace reference
