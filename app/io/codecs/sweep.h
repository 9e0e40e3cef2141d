#pragma once

#include "io/codecs/decoder.h"

namespace texelview::io {

/// ImageReader::readBands(), for a decoder that can sweep.
QStringList sweepInBands(ImageDecoder& decoder, const ReadOptions& options,
                         const std::function<void(const texel::Image& band)>& take);

} // namespace texelview::io
