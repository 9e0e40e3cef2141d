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
    /// The frame's other layers.
    std::vector<EncodeJob> furtherLayers;
    int pageCount = 1;
    /// Lends the job of a later frame.
    std::function<void(int index, const std::function<void(const EncodeJob&)>& work)> withPage;

    void forEachPage(const std::function<void(const EncodeJob& page, int index)>& work) const {
        work(*this, 0);
        for (int index = 1; index < pageCount; ++index)
            withPage(index, [&](const EncodeJob& page) { work(page, index); });
    }
    /// For which a frame is shown.
    int milliseconds() const {
        return int(std::clamp(std::round(metadata.milliseconds.value_or(100)), 1.0, 16e6));
    }
    /// The channels of all layers, side by side.
    int bandCount() const;
    std::size_t bandRowBytes() const { return rowBytes() / channels.size() * bandCount(); }
    void packBands(int y, void* stored) const;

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
