#pragma once

#include <texel/step.h>

#include <QString>

namespace texelview::io {

/// The text of a .cube file: Adobe's 1D and 3D tables, and Resolve's, which may hold both. Errors name
/// the line.
texel::ColorTable parseCube(const QString& text);

} // namespace texelview::io
