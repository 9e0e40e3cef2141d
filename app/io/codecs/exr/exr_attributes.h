#pragma once

#include "io/codecs/decoder.h"

#include <ImfHeader.h>

// What an OpenEXR header says besides how its pixels are stored.
namespace texelview::io {

/// The windows, the colour, and all attributes: for people, and for an output.
void readAttributes(const Imf::Header& from, Header& header);

/// With those windows and attributes, and chromaticities that fit the image; without channels.
Imf::Header headerFor(const texel::Image& image, const Metadata& metadata);

} // namespace texelview::io
