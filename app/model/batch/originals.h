#pragma once

#include "model/batch/batch.h"

// What keeps an original from harm: a JPEG from a second encoding, and any file from a result that holds
// less.
namespace texelview {

/// The turn to give a JPEG's coefficients, if the settings ask for nothing that needs another encoding.
std::optional<io::Turn> losslessTurn(const io::FileInfo& input, const QString& extension,
                                     const ProcessSettings& settings);

/// Throws if an output in its place would lose a part of the file that the reader has open.
void checkNoPartIsLost(io::ImageReader& reader, const Path& output, const ProcessSettings& settings);
/// The same for the channels and the range of the part that is read.
void checkNoChannelIsLost(const io::FileInfo& input, const Path& output, const ProcessSettings& settings);

} // namespace texelview
