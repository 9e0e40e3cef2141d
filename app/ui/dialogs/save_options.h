#pragma once

#include "io/image_file.h"

class QCheckBox;
class QWidget;

namespace texelview {

/// Remembers its state from one use to the next. `isStripped` is the command line's wish, which outranks
/// that.
QCheckBox* makeKeepMetadataBox(bool isStripped);

/// Asks for the quality and about the metadata, where they matter for this file. Empty if the user gave up.
std::optional<io::WriteOptions> askForSaveOptions(QWidget* parent, const Path& path,
                                                  const io::Metadata& metadata, io::WriteOptions options);

} // namespace texelview
