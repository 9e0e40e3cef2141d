#pragma once

#include "model/batch/batch.h"

namespace texelview {

/// Under --fast, for a JPEG that is first of all shrunk: settings that decode it at a half, a quarter or an
/// eighth of its size, and come to a result of the same size. Otherwise the same settings.
ProcessSettings withReducedDecoding(ProcessSettings settings, io::ImageReader& reader);

/// The result of the steps, decoded by the GPU; empty if it cannot decode this file.
texel::Image processOnGpu(const texel::Engine& engine, const io::UndecodedJpeg& jpeg,
                          std::vector<texel::Step> steps, const texel::RunOptions& options);

} // namespace texelview
