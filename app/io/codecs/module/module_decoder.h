#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// `plugin` is OpenImageIO's name for the format, and `title` ours.
std::unique_ptr<ImageDecoder> openThroughModule(const char* plugin, const char* title,
                                                const InputFile& source, const ReadOptions& options);

/// Throws for a header whose size is past the limits, as some libraries take the memory for it on opening.
using SizeCheck = void(const InputFile& source);
SizeCheck checkDdsSize, checkDpxSize, checkPsdSize, checkJpeg2000Size, checkTargaSize;

} // namespace texelview::io
