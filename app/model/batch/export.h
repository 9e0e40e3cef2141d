#pragma once

#include "model/batch/batch.h"

#include <texel/engine.h>

#include <functional>

namespace texelview {

/// Runs the settings' steps on an image.
using Processor = std::function<texel::Image(texel::Image&&, const texel::RunOptions&)>;

/// A file's result as an output can hold it, with as much of its type and metadata as is still true.
struct PreparedResult {
    texel::Image image;
    io::Metadata metadata;
    /// Sentences on the rest.
    QStringList remarks;
};

/// Of `output`, only the extension counts.
PreparedResult prepareResult(io::ImageFile file, const Path& output, const ProcessSettings& settings,
                             const Processor& process);
/// The settings' own, and what their steps ask of the file.
io::WriteOptions writeOptionsOf(const ProcessSettings& settings);
/// Prepares and writes. Gives the remarks of both.
io::WriteReport exportResult(io::ImageFile file, const Path& output, const ProcessSettings& settings,
                             const Processor& process);
/// With the sentence on what was withheld, if anything was.
QStringList remarksOf(const io::WriteReport& report);
/// Runs the steps on that engine, or on the CPU if it fails.
Processor processorOn(const texel::Engine& engine, const std::vector<texel::Step>& steps);

/// Of a format that loses nothing of such an image.
QString losslessExtension(const texel::Format& format);

} // namespace texelview
