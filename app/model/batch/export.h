#pragma once

#include "model/batch/batch.h"

#include <texel/engine.h>

#include <functional>

namespace texelview {

/// Runs the settings' steps on an image.
using Processor = std::function<texel::Image(const texel::Image&, const texel::RunOptions&)>;

/// Writes a file's result, with as much of its type and metadata as is still true and fits the output. Gives
/// sentences on the rest.
QStringList exportResult(io::ImageFile file, const Path& output, const ProcessSettings& settings,
                         const Processor& process);

/// Of a format that loses nothing of such an image.
QString losslessExtension(const texel::Format& format);

} // namespace texelview
