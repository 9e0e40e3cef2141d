#pragma once

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/files/input_file.h"
#include "io/image/description.h"
#include "io/image/options.h"
#include "io/support/failure.h"
#include "io/support/samples.h"

namespace texelview::io {

struct EncodeJob {
    /// Of a depth and size that the format holds.
    const texel::Image& image;
    /// Ready to embed. The profile is empty for sRGB, or for floats linear sRGB.
    const Metadata& metadata;
    const WriteOptions& options;
    AtomicFile& file;
    /// The image's channel for each one that is stored: a grey or three colours, and then any alpha; or
    /// data's.
    std::vector<int> channels;
    /// For sentences on what the format could not hold.
    QStringList& remarks;

    int channelCount() const { return int(channels.size()); }
    bool isGrey() const { return channelCount() == 1 + image.format().hasAlpha; }
    std::size_t rowBytes() const {
        return channels.size() * image.width() * bytesPerSample(image.format().depth);
    }
    /// Writes rowBytes() bytes.
    void packRow(int y, void* stored) const {
        gatherChannels(image.row(y), image.width(), bytesPerSample(image.format().depth),
                       image.format().channels, channels, stored);
    }

    /// An encoder that holds RowsInOrder asks for rows before it reads them. Gives how many it may read.
    int finishRows(int count) const {
        return options.finishRows ? options.finishRows(count) : image.height();
    }

    /// For formats that can be either.
    bool lossless() const { return options.quality.value_or(100) == 100; }
    void checkStop() const {
        if (options.stop.stop_requested())
            throw texel::Cancelled();
    }
};

using Encode = void(const EncodeJob& job);
Encode writePng, writeJpeg, writeTiff, writeWebp, writeBmp, writePfm, writeAvif, writeJxl, writeExr, writeNpy;

/// What libjxl was measured to need.
constexpr int losslessJxlBytesPerPixel = 72;

} // namespace texelview::io
