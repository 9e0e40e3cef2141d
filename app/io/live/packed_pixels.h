#pragma once

#include "io/live/live_request.h"

#include <vector>

namespace texelview::io {

/// Gives the pixels of one message that come in pieces, as wire::Piece describes.
class PackedPixels {
public:
    PackedPixels(ReadBytes source, const LiveRequest& request)
        : source_(std::move(source)), pixelBytes_(request.format.pixelBytes()),
          bytesToCome_(request.bytes()) {}

    /// Throws an Error for a piece that is malformed.
    void read(void* data, std::size_t bytes);

private:
    void unpackNext();

    ReadBytes source_;
    std::size_t pixelBytes_;
    std::size_t bytesToCome_;
    std::vector<std::uint8_t> piece_;
    std::size_t taken_ = 0;
};

} // namespace texelview::io
