#include "io/live/packed_pixels.h"

#include "base/messages.h"

#include <isa-l/igzip_lib.h>
#include <memory>
#include <numeric>

namespace texelview::io {

void PackedPixels::read(void* data, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes;) {
        if (taken_ == piece_.size())
            unpackNext();
        const std::size_t part = std::min(bytes - done, piece_.size() - taken_);
        std::copy_n(&piece_[taken_], part, static_cast<std::uint8_t*>(data) + done);
        taken_ += part;
        done += part;
    }
}

void PackedPixels::unpackNext() {
    wire::Piece header;
    source_(&header, sizeof header);
    const std::size_t bytes = header.pixels * pixelBytes_;
    if (bytes == 0 || bytes > std::min(bytesToCome_, wire::mostPieceBytes) ||
        header.packedBytes > 2 * wire::mostPieceBytes)
        refuse("a piece of the pixels has a size that cannot be");
    std::vector<std::uint8_t> packed(header.packedBytes);
    source_(packed.data(), packed.size());

    std::vector<std::uint8_t> planes(bytes);
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    std::tie(state->next_in, state->avail_in) = std::pair(packed.data(), header.packedBytes);
    std::tie(state->next_out, state->avail_out) = std::pair(planes.data(), std::uint32_t(bytes));
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH ||
        state->avail_out > 0)
        refuse("a piece of the pixels is damaged");

    std::partial_sum(planes.begin(), planes.end(), planes.begin());
    piece_.resize(bytes);
    for (std::size_t plane = 0; plane < pixelBytes_; ++plane)
        for (std::size_t i = 0; i < header.pixels; ++i)
            piece_[i * pixelBytes_ + plane] = planes[plane * header.pixels + i];
    taken_ = 0;
    bytesToCome_ -= bytes;
}

} // namespace texelview::io
