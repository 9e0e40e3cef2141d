#pragma once

#include "io/codecs/decoder.h"
#include "io/support/parallel.h"

#include <ImfThreading.h>

#include <ImfHeader.h>

namespace texelview::io {

/// A multiple of every compression's block, and enough blocks for several threads.
constexpr int exrRowsAtOnce = 256;

inline void startExrThreads() {
    static std::once_flag once;
    std::call_once(once, [] { Imf::setGlobalThreadCount(threadCount()); });
}

// What an OpenEXR header says besides how its pixels are stored.

/// The windows, the colour, and all attributes: for people, and for an output.
void readAttributes(const Imf::Header& from, Header& header);

/// With those windows and attributes, and chromaticities that fit the image; without channels.
Imf::Header headerFor(const texel::Image& image, const Metadata& metadata);

} // namespace texelview::io
