#pragma once

#include "io/codecs/decoder.h"

#include <string_view>

namespace texelview::io {

struct Reader {
    const char* format;
    const char* title;
    std::function<OpenDecoder> open;
};

/// By a file's first 256 bytes.
Reader readerFor(std::string_view start);

/// Also tells a camera's raw file from the TIFF that it is built on.
Reader readerFor(const InputFile& source);

} // namespace texelview::io
