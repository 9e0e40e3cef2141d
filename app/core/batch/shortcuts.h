#pragma once

#include "core/batch/export.h"

namespace texelview {

// Ways to a result that decode less of a file, hold less of it, or decode it elsewhere.

/// Under --fast, for a JPEG that is first of all shrunk: settings that decode it at a half, a quarter or an
/// eighth of its size, and come to a result of the same size. Otherwise the same settings.
ProcessSettings withReducedDecoding(ProcessSettings settings, Source& source);

/// For a file with tiles that is first of all cropped: takes that step out, and gives the part to read
/// instead.
std::optional<texel::Rect> takeFirstCrop(std::vector<texel::Step>& steps, const io::FileInfo& info);

/// A file's result on the CPU, made while the file is decoded, and the sentences on what was left unread.
struct StreamedResult {
    PreparedResult result;
    QStringList unread;
};

/// Empty unless the file comes in bands, and the steps suit a texel::BandedShrink.
std::optional<StreamedResult> shrunkWhileDecoding(io::ImageReader& reader, const Conversion& conversion,
                                                  const ProcessSettings& settings);

/// Upright, and on the GPU; empty if that cannot decode this file.
std::optional<Frame> decodedOn(const texel::Engine& engine, const io::UndecodedJpeg& jpeg);

} // namespace texelview
