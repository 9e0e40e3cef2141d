#pragma once

#include "core/batch/batch.h"
#include "core/batch/data_output.h"
#include "core/sources/source.h"

namespace texelview {

/// Runs the settings' steps on a frame, whose pixels it may take.
using Processor = std::function<texel::Image(Frame&, const texel::RunOptions&)>;

/// A file's result as an output can hold it, with as much of its type and metadata as is still true.
struct PreparedResult {
    texel::Image image;
    io::Metadata metadata;
    /// Sentences on the rest.
    QStringList remarks;
};

/// Of `output`, only the extension counts.
PreparedResult prepareResult(Frame file, const Path& output, const ProcessSettings& settings,
                             const Processor& process, const SharedCensus& shared = {});
/// The settings' own, and what their steps ask of the file.
io::WriteOptions writeOptionsOf(const ProcessSettings& settings);
/// Gives its remarks and those of the writing.
io::WriteReport writeResult(const PreparedResult& result, const Path& output,
                            const ProcessSettings& settings);

/// With the sentence on what was withheld, if anything was.
QStringList remarksOf(const io::WriteReport& report);
/// Runs the steps on that engine, or on the CPU if it fails.
Processor processorOn(const texel::Engine& engine, const std::vector<texel::Step>& steps);

/// Reads one file, runs the steps, and writes the result.
io::WriteReport convert(const Conversion& conversion, const ProcessSettings& settings,
                        const CommandEngine& engine);

/// The input holds integers, and so will the output, so that a mean of them should be rounded, not scaled.
bool needsIntegers(const io::FileInfo& input, const Path& output, const ProcessSettings& settings);

} // namespace texelview
