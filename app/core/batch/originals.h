#pragma once

#include "core/batch/batch.h"
#include "core/sources/file_source.h"

// What keeps an original from harm: a JPEG from a second encoding, and any file from a result that holds
// less.
namespace texelview {

/// The turn to give a JPEG's coefficients, if the settings ask for nothing that needs another encoding.
std::optional<io::Turn> losslessTurn(const io::FileInfo& input, const QString& extension,
                                     const ProcessSettings& settings);

/// Throws if an output in its place would lose a part of the file: one that is left out, or that is never
/// read.
void checkNoPartIsLost(FileSource& source, const Path& output, const ProcessSettings& settings,
                       const QStringList& leftOut);
/// The same for the channels and the range of the part that is read.
void checkNoChannelIsLost(const io::FileInfo& input, const Path& output, const ProcessSettings& settings);

} // namespace texelview
