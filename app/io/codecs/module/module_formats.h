#pragma once

#include "io/codecs/recognize.h"

#include <optional>

// The formats that the OpenImageIO module reads. They are recognised here, so that its absence can be
// explained.
namespace texelview::io {

/// By a file's first 256 bytes.
std::optional<Reader> moduleReaderFor(std::string_view start);

/// TGA has no signature, so this is asked last.
bool mayBeTarga(std::string_view start);
Reader targaReader();

Reader rawReader();

QStringList moduleExtensions();

} // namespace texelview::io
