#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// `plugin` is OpenImageIO's name for the format, and `title` ours.
std::unique_ptr<ImageDecoder> openThroughModule(const char* plugin, const char* title,
                                                const InputFile& source, const ReadOptions& options);

} // namespace texelview::io
