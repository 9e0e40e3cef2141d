#pragma once

#include "io/codecs/decoder.h"
#include "io/image/turn.h"

namespace texelview::io {

/// See ImageReader. The header is that of the frame that `read` names.
EncodedImage turnedJpeg(const InputFile& source, const Header& header, Turn turn, const ReadOptions& read,
                        const WriteOptions& write);

} // namespace texelview::io
