#pragma once

#include "io/files/atomic_file.h"
#include "io/image_file.h"
#include "io/support/failure.h"

namespace texelview::io {

struct EncodeJob {
    /// Of a depth and size that the format holds.
    const texel::Image& image;
    /// Ready to embed. The profile is empty for sRGB, or for floats linear sRGB.
    const Metadata& metadata;
    const WriteOptions& options;
    AtomicFile& file;

    /// For formats that can be either.
    bool lossless() const { return options.quality.value_or(100) == 100; }
    void checkStop() const {
        if (options.stop.stop_requested())
            throw texel::Cancelled();
    }
};

using Encode = void(const EncodeJob& job);
Encode writePng, writeJpeg, writeTiff, writeWebp, writeBmp, writePfm, writeAvif, writeJxl, writeExr;

} // namespace texelview::io
